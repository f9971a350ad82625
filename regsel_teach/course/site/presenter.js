// The presenter's view: a second window with the notes, kept in step with the audience's.
(() => {
  const isPresenter = document.body.matches(".presenter");
  const widgets = [...document.querySelectorAll(".live")];
  let partner = isPresenter ? opener : null;

  // Pages on a disk have no origin to name, so each window checks who is speaking instead.
  const tell = (news) => partner?.postMessage(news, location.protocol === "file:" ? "*" : "/");
  const tellPlace = () => tell({ place: deck.place });

  function showNotes() {
    if (!isPresenter) return;
    const notes = deck.slides[deck.place.slide].nextElementSibling;
    const box = document.querySelector("#notes");
    if (box.dataset.slide === String(deck.place.slide)) return;
    box.dataset.slide = deck.place.slide;
    box.replaceChildren(notes.content.cloneNode(true));
    box.querySelectorAll(".live").forEach(live.wake);
    box.parentElement.scrollTop = 0;
  }

  function startClock(clock) {
    let start = Date.now();
    clock.onclick = () => (start = Date.now());
    setInterval(() => {
      const seconds = Math.floor((Date.now() - start) / 1000);
      clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
      tell({}); // A reloaded audience's window finds its presenter again by this.
    }, 1000);
  }

  addEventListener("message", ({ source, origin, data }) => {
    if (!partner && origin === window.origin && source?.opener === window) partner = source;
    if (source !== partner) return;
    if (data.hello) {
      tellPlace();
      widgets.forEach((widget, number) => tell({ widget: number, stops: live.stops(widget) }));
    }
    if (data.place) deck.show(data.place);
    if (data.stops) live.set(widgets[data.widget], data.stops);
    showNotes();
  });
  addEventListener("turned", tellPlace);
  addEventListener("turned", showNotes);
  addEventListener("moved", ({ target }) => {
    if (widgets.includes(target)) tell({ widget: widgets.indexOf(target), stops: live.stops(target) });
  });
  document.querySelector("#present").onclick = () => {
    if (!isPresenter) partner = open(`?presenter${location.hash}`, "presenter", "width=1280,height=760");
  };
  if (isPresenter) {
    startClock(document.querySelector("#clock"));
    showNotes();
    tell({ hello: true });
  }
})();
