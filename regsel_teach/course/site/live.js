// Widgets with no Python behind them. The controls pick one of the states that Python recorded.
const live = (() => {
  const widgets = new WeakMap();

  function loadRecording(src) {
    return new Promise((deliver, onerror) => {
      document.head.append(Object.assign(document.createElement("script"), { src, deliver, onerror }));
    }).then(async (text) => (await expand(text)).json());
  }

  function stopOf(control) {
    if (control.matches("select")) return control.selectedIndex;
    if (control.type === "checkbox") return JSON.parse(control.dataset.stops).indexOf(control.checked);
    return control.valueAsNumber;
  }

  function setControl(control, stop) {
    if (control.matches("select")) return void (control.selectedIndex = stop);
    const label = JSON.parse(control.dataset.stops)[stop];
    if (control.type === "checkbox") return void (control.checked = label);
    control.value = stop;
    control.setAttribute("aria-valuetext", label);
    control.nextElementSibling.textContent = label;
  }

  class Widget {
    constructor(figure) {
      this.figure = figure;
      this.readout = figure.querySelector(".readout");
      this.controls = [...figure.querySelectorAll("[data-axis]")];
      this.stops = []; // By axis. Linked sliders share one.
      for (const control of this.controls) {
        this.stops[control.dataset.axis] = stopOf(control);
        control.addEventListener("input", () => this.move({ [control.dataset.axis]: stopOf(control) }));
      }
      for (const button of figure.querySelectorAll("[data-move]")) {
        button.onclick = async () => {
          const { moves } = this.recording ?? (await this.wake());
          this.move(this.stopsOf(moves[button.dataset.move][this.state()]));
        };
      }
      this.showControls();
    }

    // A state's number has one digit for each axis, and the strides are their place values.
    state() {
      const { strides, start } = this.recording;
      return strides.reduce((state, stride, axis) => state + stride * (this.stops[axis] ?? start[axis]), 0);
    }

    stopsOf(state) {
      const { strides, sizes } = this.recording;
      return strides.map((stride, axis) => Math.floor(state / stride) % sizes[axis]);
    }

    wake() {
      return (this.waking ??= this.load().catch((error) => {
        this.waking = null;
        this.reportFailure();
        throw error;
      }));
    }

    async load() {
      const recording = await loadRecording(this.figure.dataset.script);
      if (recording.frames) this.frames = await Frames.of(recording.frames, this.figure.dataset.sheets.split(" "));
      this.recording = recording;
      this.figure.dataset.state = this.state();
      return recording;
    }

    reportFailure() {
      this.readout.textContent = "This widget's files did not load. Move a control to try again.";
      this.figure.classList.add("senseless");
    }

    move(stops) {
      this.set(stops);
      this.figure.dispatchEvent(new Event("moved", { bubbles: true }));
    }

    set(stops) {
      Object.assign(this.stops, stops);
      this.showControls();
      this.show();
    }

    showControls() {
      for (const control of this.controls) setControl(control, this.stops[control.dataset.axis]);
    }

    // The picture and the readout change together, and at once if nothing has to load.
    show() {
      if (!this.recording) return void this.wake().then(() => this.show());
      const { readouts, readout_of, hidden } = this.recording;
      const state = this.state();
      const missing = this.frames?.missingSheets(state) ?? [];
      if (missing.length) {
        const loading = Promise.all(missing.map((number) => this.frames.load(number)));
        return void loading.then(() => this.show(), () => this.reportFailure());
      }
      if (this.frames) {
        this.frames.paint(state);
        if (!this.frames.canvas.isConnected) this.figure.querySelector(".picture").append(this.frames.canvas);
        // A readout that shrank would move the picture, and the rest of the page, as one drags.
        this.readout.style.minHeight = `${this.readout.offsetHeight}px`;
      }
      this.figure.classList.toggle("senseless", hidden.includes(state));
      this.readout.innerHTML = readouts[readout_of[state]];
      this.figure.dataset.state = state;
      this.figure.dispatchEvent(new Event("shown", { bubbles: true }));
    }
  }

  function widgetOf(figure) {
    if (!widgets.has(figure)) widgets.set(figure, new Widget(figure));
    return widgets.get(figure);
  }

  async function wake(figure) {
    const widget = widgetOf(figure);
    await widget.wake();
    await widget.frames?.loadAll();
  }

  const rest = (figure) => widgetOf(figure).frames?.release();

  // A widget loads as it nears the screen, and gives its memory back when it is far away.
  const watcher = new IntersectionObserver(
    (changes) => changes.forEach(({ target, isIntersecting }) => (isIntersecting ? wake : rest)(target)),
    { rootMargin: "50% 0px" },
  );
  for (const figure of document.querySelectorAll(".live")) {
    widgetOf(figure);
    if (!figure.closest(".slide")) watcher.observe(figure);
  }
  addEventListener("resize", () => document.querySelectorAll(".readout").forEach((box) => (box.style.minHeight = "")));

  return {
    wake,
    rest,
    stops: (figure) => widgetOf(figure).stops,
    set: (figure, stops) => widgetOf(figure).set(stops),
  };
})();
