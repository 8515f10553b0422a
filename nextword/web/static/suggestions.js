// Ask the server after every key, show its answer, and take the word that the writer chooses.
import { byId, element, percent } from "./dom.js";
import { apply, showGhost, text } from "./editor.js";
import { showReasons } from "./reasons.js";

const isApple = /Mac|iPhone|iPad/.test(navigator.platform); // where Alt and a digit types a symbol
const rows = ["next", "finish"];
const mostUnanswered = 3; // more would only queue on a busy server, for text that has since changed
let asked = { number: 0 };
let unanswered = []; // the numbers of queries on their way
let answer = null;
let waitingChoice = null; // made before the answer to the latest key had come
let composing = false;
let tabIsFree = false;
let online = false;
let saved = 0;
let announcing;

const isCurrent = () => answer?.number === asked.number;

export function ask({ again = false } = {}) {
  const { value, selectionStart: start, selectionEnd: end, dataset } = text;
  const before = value.slice(Math.max(0, start - dataset.before), start);
  const after = value.slice(end, end + Number(dataset.after));
  if (!online || (!again && before === asked.before && after === asked.after)) return;
  asked = { number: asked.number + 1, before, after, why: byId("why").open };
  waitingChoice = null;
  showGhost("");
  sendLatest();
}

function sendLatest() {
  if (unanswered.length >= mostUnanswered || unanswered.includes(asked.number)) return;
  unanswered.push(asked.number);
  Shiny.setInputValue("query", asked, { priority: "event" });
}

export function setOnline(state) {
  online = state;
  if (online) return ask({ again: true });
  answer = null;
  showGhost("");
  for (const button of document.querySelectorAll(".choice")) button.disabled = true;
}

// `pick` finds the choice in an answer, so that a choice never edits text it was not made for.
function choose(pick) {
  if (composing) text.blur(); // ends the composition, keeping its letters
  ask();
  if (!isCurrent()) return void (waitingChoice = pick);
  const choice = pick(answer);
  if (!choice) return;
  apply(choice);
  saved += Math.max(0, choice.insert.length - choice.before.length - choice.after.length - 1);
  byId("saved").textContent = saved.toLocaleString();
}

const buttons = rows.flatMap((row, rowNumber) =>
  Array.from({ length: 5 }, (_, place) => {
    const digit = (5 * rowNumber + place + 1) % 10;
    const parts = ["word", "chance", "bar"].map((className) => element("span", { className }));
    const button = element("button", { className: "choice", hidden: true }, ...parts);
    button.dataset.digit = digit;
    button.ariaKeyShortcuts = `${isApple ? "Control" : "Alt"}+${digit}`;
    button.onmousedown = (event) => event.preventDefault(); // keeps the caret and a phone's keyboard
    button.onclick = () => {
      const shown = parts[0].textContent;
      choose((latest) => latest[row].find(({ word }) => word === shown));
    };
    byId(row).append(button);
    return { row, place, digit, button, parts };
  }),
);

function show() {
  for (const { row, place, button, parts: [word, chance, bar] } of buttons) {
    const choice = answer[row][place];
    button.hidden = !choice;
    if (!choice) continue;
    word.textContent = button.title = choice.word;
    chance.textContent = percent(choice.probability);
    bar.style.setProperty("--share", choice.probability / answer[row][0].probability);
    button.ariaLabel = `${choice.word}, ${chance.textContent}`;
    button.classList.toggle("best", choice.insert === answer.best.insert && choice.before === answer.best.before);
  }
  showGhost(tabIsFree || composing ? "" : answer.ghost);
  showReasons(answer.why);
  byId("write").dataset.answered = answer.number;
  clearTimeout(announcing); // a screen reader hears the words in a pause, not after every key
  announcing = setTimeout(() => {
    const say = (label, row) => (row.length ? `${label}: ${row.map(({ word }) => word).join(", ")}. ` : "");
    if (answer) byId("spoken").textContent = say("Finish", answer.finish) + say("Next", answer.next);
  }, 700);
}

Shiny.addCustomMessageHandler("suggestions", (message) => {
  unanswered = unanswered.filter((number) => number > message.number);
  if (message.number !== asked.number) return sendLatest();
  answer = message;
  show();
  const pick = waitingChoice;
  waitingChoice = null;
  if (pick) choose(pick);
});

text.addEventListener("keydown", (event) => {
  if (event.isComposing || !online) return;
  const { key, code, altKey, ctrlKey, metaKey, shiftKey } = event;
  const shortcut = buttons.find(({ digit }) => code === `Digit${digit}`);
  if (key === "Escape") {
    tabIsFree = true;
    showGhost("");
  } else if (key === "Tab" && !(tabIsFree || shiftKey || altKey || ctrlKey || metaKey)) {
    event.preventDefault();
    choose((latest) => latest.best);
  } else if (shortcut && !metaKey && (isApple ? ctrlKey && !altKey : altKey && !ctrlKey)) {
    event.preventDefault();
    choose((latest) => latest[shortcut.row][shortcut.place]);
  }
});
// Phone keyboards compose every word, so suggestions follow a composition but never edit into one.
text.addEventListener("compositionstart", () => (composing = true));
text.addEventListener("compositionend", () => {
  composing = false;
  ask({ again: true });
});
text.addEventListener("input", () => {
  tabIsFree = false;
  ask();
});
document.addEventListener("selectionchange", () => document.activeElement === text && ask());
byId("why").addEventListener("toggle", () => ask({ again: true }));
new ResizeObserver(() => isCurrent() && show()).observe(text);
if (isApple) byId("modifier").textContent = "Ctrl";
