// The Play tab: send each move, and show the view that comes back.
import { byId } from "./dom.js";

const guess = byId("guess");
const move = (message) => Shiny.setInputValue("move", message, { priority: "event" });
let byLetter = false;

function sendGuess() {
  move({ guess: guess.value });
  guess.value = "";
}

byId("setup").onsubmit = (event) => {
  event.preventDefault();
  const passage = byId("own-passage");
  move({ letters: byId("unit").value === "letter", history: Number(byId("history").value), passage: passage.value });
};
byId("turn").onsubmit = (event) => {
  event.preventDefault();
  if (guess.value.trim()) sendGuess();
};
guess.oninput = (event) => byLetter && guess.value && !event.isComposing && sendGuess();
byId("give-up").onclick = () => move({ guess: null });

Shiny.addCustomMessageHandler("game", (view) => {
  byId("setup-problem").textContent = view.problem ?? "";
  if (view.problem) return;
  byLetter = view.letters;
  byId("own-passage").value = ""; // it is meant to be hidden
  byId("board").hidden = false;
  byId("turn").hidden = byId("blank").hidden = view.over;
  byId("visible").textContent = view.visible;
  byId("game-progress").textContent = view.progress;
  byId("game-status").textContent = view.status;
  byId("game-charts").innerHTML = view.charts; // drawn by the server, from numbers alone
  guess.focus();
});
