// The marking screen. Python builds each view; this handles the keys, and saves as it goes.
"use strict";

const SAVE_AFTER_MS = 400;
const byId = (id) => document.getElementById(id);
const boxes = () => [...document.querySelectorAll(".tick input")];

let place = JSON.parse(sessionStorage.getItem("place") ?? "{}"); // The answer on the screen.
let saved = null; // What the gradebook holds for it.
let inConflict = false; // Someone else marked it, and only Enter replaces their mark.
let work = Promise.resolve(); // Requests go one at a time, in order.
let moves = 0; // While a move is under way, keys wait for the next answer.
const waitingKeys = [];
let timer;

function warn(message) {
  byId("alert").textContent = message ?? "";
  byId("alert").hidden = !message;
}

function inTurn(task) {
  work = work.then(task).catch((error) => {
    waitingKeys.length = 0;
    warn(error.message);
    if (isUnsaved()) byId("status").textContent = "Not saved";
  });
  return work;
}

async function ask(action, request) {
  let reply;
  try {
    const response = await fetch(action, { method: "POST", body: JSON.stringify(request) });
    reply = await response.json();
  } catch {
    throw new Error("There is no reply from regsel-teach mark. Is it still running?");
  }
  if (reply.error) throw new Error(reply.error);
  return reply;
}

function onScreen() {
  const ticks = boxes().flatMap((box, index) => (box.checked ? [index] : []));
  return { points: byId("points").value.trim(), ticks, comment: byId("comment").value };
}

const isUnsaved = () => saved !== null && JSON.stringify(onScreen()) !== saved;

async function save() {
  if (!isUnsaved() || inConflict) return;
  const mark = onScreen();
  const points = mark.points === "" ? null : Number(mark.points.replace(",", "."));
  if (points !== null && !Number.isFinite(points)) throw new Error("The points must be a number.");
  const reply = await ask("save", { ...place, ...mark, points });
  place.seen = reply.seen;
  if (reply.conflict) {
    inConflict = true;
    throw new Error(
      `Meanwhile someone gave this answer ${reply.conflict}` +
        (reply.comment ? `, with “${reply.comment}”` : "") +
        ". Press Enter to replace that with yours, or Esc to keep theirs.",
    );
  }
  saved = JSON.stringify(mark);
  if (reply.changed) {
    await show({});
    throw new Error("A newer answer has just come in. Your mark was for the one before.");
  }
  byId("progress").innerHTML = reply.progress;
  byId("status").textContent = isUnsaved() ? "Saving…" : "Saved";
  warn(reply.warning);
}

function saveSoon(delay = SAVE_AFTER_MS) {
  byId("status").textContent = isUnsaved() ? "Saving…" : "Saved";
  clearTimeout(timer);
  timer = setTimeout(() => inTurn(save), delay);
}

async function show(move) {
  const reply = await ask("show", { ...place, ...move });
  place = reply.place;
  sessionStorage.setItem("place", JSON.stringify(place));
  byId("progress").innerHTML = reply.progress;
  byId("screen").innerHTML = reply.html;
  byId("reading").focus();
  saved = JSON.stringify(onScreen());
  inConflict = false;
  warn(reply.warning);
  const figures = byId("figures");
  ask("figures", place).then(
    (found) => (figures.innerHTML = found.html),
    (error) => (figures.textContent = error.message),
  );
}

function go(move, to) {
  moves += 1;
  inTurn(async () => {
    if (move === "unmarked") {
      if (onScreen().points === "") {
        await save();
        throw new Error("No mark yet. Tick what was earned, press 0 for no points, or → to skip.");
      }
      inConflict = false;
    }
    await save();
    await show({ move, to });
  }).then(() => {
    moves -= 1;
    while (waitingKeys.length && !moves) replay(waitingKeys.shift());
  });
}

function addUpTicks() {
  const ticked = boxes().filter((box) => box.checked);
  const sum = ticked.reduce((total, box) => total + Number(box.value), 0);
  const points = Math.min(Number(sum.toFixed(4)), Number(byId("points").dataset.most));
  byId("points").value = ticked.length ? points : "";
  saveSoon(0);
}

function tickAll(earned) {
  for (const box of boxes()) box.checked = earned;
  byId("points").value = earned ? byId("points").dataset.most : 0;
  saveSoon(0);
}

function nextQuestion() {
  go("question", Number(document.querySelector("#progress [aria-current]").dataset.question) + 1);
}

function startComment() {
  byId("comment").focus();
  byId("comment").selectionStart = byId("comment").value.length;
}

const KEYS = {
  a: () => tickAll(true),
  0: () => tickAll(false),
  p: () => (byId("points").focus(), byId("points").select()),
  c: startComment,
  q: nextQuestion,
  arrowright: () => go("next"),
  arrowleft: () => go("previous"),
};

// Does what a key stands for, and says whether it stood for anything.
function press({ key, shiftKey }) {
  const focused = document.activeElement;
  if (key === "Escape") {
    inConflict ? go("stay") : byId("reading").focus();
  } else if (key === "Enter" && !shiftKey && !focused.matches("button, select, a")) {
    go("unmarked");
  } else if (focused.matches("#points, #comment, select")) {
    return false;
  } else if (/^[1-9]$/.test(key)) {
    boxes()[key - 1]?.click();
  } else if (Object.hasOwn(KEYS, key.toLowerCase())) {
    KEYS[key.toLowerCase()]();
  } else {
    return false;
  }
  return true;
}

function replay(event) {
  const focused = document.activeElement;
  if (!press(event) && event.key.length === 1 && focused.matches("#points, #comment")) {
    focused.setRangeText(event.key, focused.selectionStart, focused.selectionEnd, "end");
    saveSoon();
  }
}

document.addEventListener("keydown", (event) => {
  if (saved === null || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (moves) {
    if (!event.repeat) waitingKeys.push(event);
    event.preventDefault();
  } else if (press(event)) {
    event.preventDefault();
  }
});

document.addEventListener("input", ({ target }) => {
  if (target.matches(".tick input")) addUpTicks();
  else if (target.id === "student") go("student", Number(target.value));
  else saveSoon();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (moves && event.isTrusted) event.preventDefault();
  else if (button?.id === "next") go("unmarked");
  else if (button?.dataset.question) go("question", Number(button.dataset.question));
  else if (button?.matches(".reuse")) {
    byId("comment").value = `${byId("comment").value} ${button.value}`.trim();
    startComment();
    saveSoon(0);
  }
});

window.addEventListener("beforeunload", (event) => {
  if (isUnsaved()) event.preventDefault();
});

// The font of the formulas takes a moment to make, and the first answer need not wait for it.
inTurn(() => show({})).then(() => {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: "maths.css" });
  document.head.append(link);
});
