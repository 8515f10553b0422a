// The text area: edits that keep undo working, spacing after a choice, ghost text and the draft.
import { byId, stored } from "./dom.js";

export const text = byId("text");
const draft = stored("sessionStorage", "draft");
let spaceEndsAt = -1; // just after a space that was added for the writer
let saving;

export function replace(start, end, insert) {
  text.focus();
  text.setSelectionRange(start, end);
  document.execCommand("insertText", false, insert); // the one edit that joins the undo history
}

export function apply({ before, after, insert }) {
  replace(text.selectionStart - before.length, text.selectionEnd + after.length, insert);
  spaceEndsAt = insert.endsWith(" ") ? text.selectionStart : -1;
}

// After "word ", a typed comma goes before the added space, and a typed space is not doubled.
text.addEventListener("beforeinput", (event) => {
  const caret = text.selectionStart;
  const followsAddedSpace = caret === spaceEndsAt && caret === text.selectionEnd;
  spaceEndsAt = -1;
  if (!followsAddedSpace || event.inputType !== "insertText") return;
  if (event.data === " ") event.preventDefault();
  else if (/^[.,;:!?)\]”]$/.test(event.data)) {
    event.preventDefault();
    apply({ before: " ", after: "", insert: `${event.data} ` });
  } else if (/^["'’-]$/.test(event.data) && /[\p{L}.,!?] $/u.test(text.value.slice(caret - 2, caret))) {
    const opensQuote = event.data === '"' && text.value.slice(0, caret).split('"').length % 2 === 1;
    if (opensQuote) return;
    event.preventDefault();
    apply({ before: " ", after: "", insert: event.data === '"' ? '" ' : event.data });
  }
});

// The mirror lays out the same text unseen, so the ghost lands where the next letter would.
export function showGhost(ghost) {
  const { value, selectionStart: caret, selectionEnd } = text;
  const atLineEnd = value && caret === selectionEnd && (value[caret] ?? "\n") === "\n";
  byId("ghost").textContent = atLineEnd ? ghost : "";
  if (!atLineEnd || !ghost) return;
  const lineStart = caret && value.lastIndexOf("\n", caret - 1) + 1;
  const earlier = value.slice(0, lineStart);
  if (byId("earlier").textContent !== earlier) byId("earlier").textContent = earlier;
  byId("line").textContent = value.slice(lineStart, caret);
  byId("mirror").style.width = `${text.clientWidth}px`;
  followScroll();
}

function followScroll() {
  byId("mirror").style.top = `${-text.scrollTop}px`;
}

text.addEventListener("scroll", followScroll);
text.addEventListener("input", () => {
  clearTimeout(saving);
  saving = setTimeout(() => draft.write(text.value), 300);
});
addEventListener("pagehide", () => draft.write(text.value));
text.value ||= draft.read();
