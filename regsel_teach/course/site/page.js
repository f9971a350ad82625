// A page to read: its contents, and what it does with things that are wider than the screen.
(() => {
  const SMALLEST_FORMULA = 0.75;

  function element(tag, className, textContent = "") {
    return Object.assign(document.createElement(tag), { className, textContent });
  }

  // A formula breaks into lines by itself. One piece that is still too wide is set smaller.
  function shrink(formula) {
    formula.style.fontSize = "";
    const share = formula.clientWidth / formula.scrollWidth;
    if (share < 1) formula.style.fontSize = `${Math.max(SMALLEST_FORMULA, share - 0.02)}em`;
  }

  // What is cut off must not look complete: it fades at the edge, under a line that says so.
  function markCut(box) {
    const hidden = box.scrollWidth - box.clientWidth;
    let cue = box.previousElementSibling?.matches(".cue") ? box.previousElementSibling : null;
    if (hidden > 1 && !cue) box.before((cue = element("span", "cue", "Scroll sideways for more →")));
    if (cue) cue.hidden = hidden <= 1;
    if (hidden > 1) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
    box.classList.toggle("cut-right", hidden - box.scrollLeft > 1);
  }

  function wrapTables(root) {
    for (const table of root.querySelectorAll(":not(.scroll) > table")) {
      const box = element("div", "scroll");
      table.replaceWith(box);
      box.append(table);
      for (const cell of table.querySelectorAll(".output td")) cell.classList.toggle("long", cell.textContent.length > 30);
    }
  }

  function fitAll(root) {
    wrapTables(root);
    const tooWide = (formula) => formula.style.fontSize || formula.scrollWidth > formula.clientWidth;
    [...root.querySelectorAll(".formula")].filter(tooWide).forEach(shrink);
    for (const box of root.querySelectorAll(".scroll, .formula, pre.columns, .picture")) {
      box.onscroll = () => markCut(box);
      markCut(box);
    }
  }

  function offerEnlarging(picture) {
    const button = element("button", "enlarge", "Enlarge");
    button.onclick = () => {
      const enlarged = picture.parentElement.classList.toggle("enlarged");
      button.textContent = enlarged ? "Fit to the screen" : "Enlarge";
      markCut(picture);
    };
    picture.after(button);
  }

  function followSections(contents) {
    const links = [...contents.querySelectorAll(".sections a")];
    const heading = (link) => document.getElementById(decodeURIComponent(link.hash.slice(1)));
    const mark = () => {
      const passed = links.filter((link) => heading(link).getBoundingClientRect().top < innerHeight / 3);
      for (const link of links) link.ariaCurrent = link === passed.at(-1) ? "location" : null;
    };
    addEventListener("scroll", mark, { passive: true });
  }

  function offerMenu(contents, button) {
    const open = (wanted) => (button.ariaExpanded = contents.classList.toggle("open", wanted));
    addEventListener("click", (event) => open(event.target === button ? undefined : false));
    addEventListener("keydown", (event) => event.key === "Escape" && open(false));
  }

  const main = document.querySelector("main");
  const contents = document.querySelector("#contents");
  main.querySelectorAll(".picture").forEach(offerEnlarging);
  wrapTables(main);
  // The first screen appears before the rest is laid out, unless the address leads further down.
  const settle = () => {
    main.classList.add("settled");
    fitAll(main);
  };
  if (location.hash) settle();
  else requestAnimationFrame(() => setTimeout(settle));
  document.fonts.addEventListener("loadingdone", () => fitAll(main));
  addEventListener("resize", () => fitAll(main));
  main.addEventListener("toggle", (event) => fitAll(event.target), true);
  main.addEventListener("shown", (event) => fitAll(event.target));
  if (contents) {
    followSections(contents);
    offerMenu(contents, document.querySelector(".menu"));
  }
})();
