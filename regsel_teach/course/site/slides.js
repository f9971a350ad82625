// A lecture: which slide is shown, how much of it, and how it is made to fit.
const deck = (() => {
  const SLIDE = { width: 1280, height: 720 };
  const ROOM = { width: 1152, height: 640 };
  const PICTURE = { most: 560, comfortable: 370, least: 200 };
  const [SMALLEST_TYPE, LARGEST_TYPE] = [0.3, 1.12];
  const SMALLEST_CODE = 0.8;
  const slides = [...document.querySelectorAll(".slide")];
  const place = { slide: 0, pauses: 0, allSteps: false };

  // What waits for a key press, in order. A derivation's remark waits too.
  function pauses(slide) {
    const steps = slide.matches(".all-steps") ? ".step" : ".step.key";
    return [...slide.querySelectorAll(`.fragment, .derivation > :is(${steps}, .remark)`)];
  }

  // A line of code that is a little too long is set smaller, and not broken.
  function avoidBreaking(code) {
    code.style.cssText = "white-space: pre";
    const share = code.clientWidth / code.scrollWidth;
    code.style.cssText = share < 1 ? `--code: ${Math.max(SMALLEST_CODE, share - 0.02)}` : "";
  }

  // Pictures give way first, then the type, and then pictures again.
  function fit(slide, wholly = false) {
    const content = slide.firstElementChild;
    const excess = () => content.offsetHeight - ROOM.height;
    const fits = () => excess() <= 0 && content.scrollWidth <= ROOM.width + 1;
    const shrinkPicture = (least) => {
      const tallest = Math.max(0, ...[...content.querySelectorAll("img")].map((img) => img.offsetHeight));
      const height = Math.max(least, tallest - excess());
      if (excess() > 0 && height < tallest) content.style.setProperty("--picture", `${height}px`);
    };
    const shrinkType = (least) => {
      let type = Number(content.style.getPropertyValue("--type"));
      while (!fits() && type > least) content.style.setProperty("--type", (type -= 0.04).toFixed(2));
    };
    // A slide of a few words or a formula has larger type, and does not huddle at the top.
    const isPlain = !content.querySelector("img, .derivation, .live, .highlight, h1");
    content.classList.toggle("plain", isPlain);
    content.style.setProperty("--type", isPlain ? LARGEST_TYPE : 1);
    content.style.setProperty("--air", "0px");
    content.style.setProperty("--picture", `${PICTURE.most}px`);
    slide.querySelectorAll(".passed").forEach((part) => part.classList.remove("passed"));
    content.style.setProperty("--columns", "auto");
    if (wholly) {
      // On paper all the key steps share one page, so a long derivation is set in columns.
      const pages = content.offsetHeight / ROOM.height;
      if (pages > 1.5) content.style.setProperty("--columns", pages > 3.5 ? 3 : 2);
    } else {
      // As on a blackboard, a derivation's earlier steps make room for the latest.
      const shown = [...slide.querySelectorAll(".derivation > *")].filter((part) => part.offsetHeight);
      for (const part of shown.slice(0, -1)) if (excess() > 0) part.classList.add("passed");
    }
    content.querySelectorAll("pre").forEach(avoidBreaking);
    shrinkPicture(PICTURE.comfortable);
    shrinkType(0.81);
    shrinkPicture(PICTURE.least);
    shrinkType(SMALLEST_TYPE);
    if (isPlain) content.style.setProperty("--air", `${Math.max(0, Math.min(70, -excess() / 4))}px`);
  }

  function reveal(slide, count, wholly = false) {
    pauses(slide).forEach((part, i) => part.classList.toggle("waiting", i >= count));
    slide.querySelectorAll("img").forEach((img) => (img.loading = "eager"));
    const hasMore = slide.querySelector(".step:not(.key)");
    const hint = slide.matches(".all-steps") ? "A: key steps only" : "A: all the steps";
    slide.querySelector(".hint").textContent = hasMore ? hint : "";
    fit(slide, wholly);
  }

  function show(wanted = {}) {
    Object.assign(place, wanted);
    place.slide = Math.max(0, Math.min(slides.length - 1, place.slide || 0));
    slides.forEach((slide, i) => {
      slide.classList.toggle("current", i === place.slide);
      slide.classList.toggle("coming", i === place.slide + 1);
      slide.classList.toggle("all-steps", i === place.slide && place.allSteps);
      slide.inert = i !== place.slide;
      if (Math.abs(i - place.slide) <= 1) slide.querySelectorAll(".live").forEach(live.wake);
      else slide.querySelectorAll(".live").forEach(live.rest);
    });
    const [current, coming] = slides.slice(place.slide);
    place.pauses = Math.min(place.pauses, pauses(current).length);
    reveal(current, place.pauses);
    if (coming) reveal(coming, 0);
    document.querySelector("#place").value = `${place.slide + 1} / ${slides.length}`;
    history.replaceState(null, "", `#${place.slide + 1}`);
  }

  function go(wanted) {
    show(wanted);
    dispatchEvent(new Event("turned"));
  }

  const goTo = (slide, shown = 0) => go({ slide, pauses: shown, allSteps: false });

  function forward() {
    if (place.pauses < pauses(slides[place.slide]).length) go({ pauses: place.pauses + 1 });
    else if (place.slide < slides.length - 1) goTo(place.slide + 1);
  }

  function back() {
    if (place.pauses > 0) go({ pauses: place.pauses - 1 });
    else if (place.slide > 0) goTo(place.slide - 1, Infinity);
  }

  // The step that is showing stays, and the steps before it come or go.
  function toggleSteps() {
    const slide = slides[place.slide];
    const latest = pauses(slide)[place.pauses - 1];
    const allSteps = slide.classList.toggle("all-steps");
    const isAfter = (part) => latest.compareDocumentPosition(part) & Node.DOCUMENT_POSITION_FOLLOWING;
    go({ allSteps, pauses: latest ? pauses(slide).filter((part) => !isAfter(part)).length : 0 });
  }

  const KEYS = {
    ArrowRight: forward, PageDown: forward, " ": forward, ArrowLeft: back, PageUp: back,
    ArrowDown: forward, ArrowUp: back,
    Home: () => goTo(0),
    End: () => goTo(slides.length - 1),
    a: toggleSteps,
    f: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
    s: () => document.querySelector("#present").click(),
    Escape: () => document.activeElement.blur(),
  };

  // A control keeps the keys that work it. Page Up and Page Down, which clickers send, always turn.
  function belongsToControl({ target, key }) {
    if (key === " ") return target.matches("button, summary, select, [type=checkbox]");
    return /^(Arrow|Home|End)/.test(key) && target.matches("select, [type=range]");
  }

  function onKey(event) {
    const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
    if (!action || event.altKey || event.ctrlKey || event.metaKey || belongsToControl(event)) return;
    event.preventDefault();
    action();
  }

  function followSwipes() {
    let start = null;
    addEventListener("touchstart", ({ target, touches }) => {
      const isSwipe = touches.length === 1 && visualViewport.scale < 1.05 && !target.closest(".controls");
      start = isSwipe ? touches[0].clientX : null;
    });
    addEventListener("touchend", ({ changedTouches }) => {
      const distance = start === null ? 0 : changedTouches[0].clientX - start;
      if (Math.abs(distance) > 60) (distance < 0 ? forward : back)();
    });
  }

  function fitWindow() {
    const [across, down] = document.body.matches(".presenter") ? [0.58, 0.63] : [1, 1];
    const scale = Math.min((across * innerWidth) / SLIDE.width, (down * innerHeight) / SLIDE.height);
    document.body.style.setProperty("--scale", scale);
  }

  const addressed = () => parseInt(location.hash.slice(1)) - 1;
  document.body.classList.toggle("presenter", location.search === "?presenter");
  fitWindow();
  show({ slide: addressed() });
  followSwipes();
  addEventListener("hashchange", () => goTo(Number.isNaN(addressed()) ? place.slide : addressed()));
  addEventListener("resize", fitWindow);
  addEventListener("keydown", onKey);
  addEventListener("shown", ({ target }) => target.closest(".slide") && fit(target.closest(".slide")));
  addEventListener("toggle", () => show(), true);
  addEventListener("beforeprint", () => slides.forEach((slide) => reveal(slide, Infinity, true)));
  addEventListener("afterprint", () => show());
  document.fonts.addEventListener("loadingdone", () => show());
  // Printing does not wait for pictures, so they all load once the first slide is up.
  addEventListener("load", () => document.querySelectorAll("img").forEach((img) => (img.loading = "eager")));
  // After a click, Space must turn the slide, and not press the same button again.
  addEventListener("click", ({ target, detail }) => detail && target.closest("button")?.blur());
  document.querySelector("#back").onclick = back;
  document.querySelector("#forward").onclick = forward;
  return { slides, place, show };
})();
