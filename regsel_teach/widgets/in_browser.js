// Typing beside a slider, buttons that move one, and the arrow keys. See in_browser.py.
// Every widget runs this, and the first sets the listeners for the whole page.
(() => {
  if (window.regselControls) return;
  window.regselControls = true;

  const READOUT = ".regsel-slider .widget-readout";
  const HANDLE = ".noUi-handle, .ui-slider-handle"; // In ipywidgets 8, and in 7.

  const partsLike = (part, selector) => [...part.closest(".regsel-live").querySelectorAll(selector)];
  const planFor = (part) => JSON.parse(partsLike(part, "[data-plan]")[0].dataset.plan);
  const indexBox = (part, slider) => partsLike(part, ".regsel-index input")[slider];

  function moveSlider(part, slider, index) {
    const last = planFor(part).labels[slider].length - 1;
    const box = indexBox(part, slider);
    box.value = Math.min(Math.max(index, 0), last);
    box.dispatchEvent(new Event("change", { bubbles: true }));
  }

  // The first number in a text. A comma parts thousands in 1,000, and is a decimal point in 0,5.
  function numberIn(text) {
    const plain = text
      .replaceAll("−", "-")
      .replace(/(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?!\d)/, (number) => number.replaceAll(",", ""))
      .replace(",", ".");
    return parseFloat(plain.match(/-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/i)?.[0]);
  }

  // The label that was typed, or else the one with the nearest number. It is -1 if there is none.
  function nearestLabel(labels, text) {
    if (labels.includes(text)) return labels.indexOf(text);
    const distances = labels.map((label) => Math.abs(numberIn(label) - numberIn(text)));
    return distances.indexOf(Math.min(...distances.filter(Number.isFinite)));
  }

  function acceptTyping(readout) {
    const slider = partsLike(readout, READOUT).indexOf(readout);
    const labels = planFor(readout).labels[slider];
    const typed = nearestLabel(labels, readout.textContent.trim());
    const index = typed < 0 ? Number(indexBox(readout, slider).value) : typed;
    readout.textContent = labels[index];
    moveSlider(readout, slider, index);
  }

  function listen(type, selector, respond) {
    const listener = (event) => {
      const part = event.target.closest?.(`.regsel-live ${selector}`);
      if (part) respond(part, event);
    };
    window.addEventListener(type, listener, { capture: true });
  }

  listen("click", ".regsel-move", (button, event) => {
    const { slider, to, by } = planFor(button).moves[partsLike(button, ".regsel-move").indexOf(button)];
    moveSlider(button, slider, to ?? Number(indexBox(button, slider).value) + by);
    event.stopPropagation(); // Or the kernel would make the move a second time.
  });

  listen("click", READOUT, (readout) => {
    readout.contentEditable = "true";
    readout.focus();
    getSelection().selectAllChildren(readout);
  });
  listen("focusout", READOUT, acceptTyping);
  listen("keydown", READOUT, (readout, event) => {
    event.stopPropagation(); // A digit is also a shortcut, which turns the cell into a heading.
    if (event.key === "Escape") readout.textContent = "";
    if (event.key === "Escape" || event.key === "Enter") {
      event.preventDefault();
      readout.closest(".regsel-slider").querySelector(HANDLE).focus();
    }
  });

  // JupyterLab has its own uses for these keys, and would take them from the slider.
  listen("keydown", ".noUi-handle", (handle, event) => {
    handle.toggleAttribute("data-lm-suppress-shortcuts", /^(Arrow|Page|Home|End)/.test(event.key));
  });

  // The notebook takes the focus as the pointer goes down, so take it back when it comes up.
  listen("pointerdown", ".regsel-slider .slider-container", (track) => {
    const focus = () => track.querySelector(HANDLE).focus({ preventScroll: true });
    document.addEventListener("pointerup", () => setTimeout(focus), { capture: true, once: true });
  });
})();
