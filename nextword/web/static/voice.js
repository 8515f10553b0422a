// "Sound like me": the sample lives in this browser and is sent again on each connection.
import { byId, stored } from "./dom.js";
import { ask } from "./suggestions.js";

const sample = byId("sample");
const kept = stored("localStorage", "sample");
let inUse = (sample.value = kept.read());

export function sendSample() {
  byId("voice-on").hidden = !inUse;
  Shiny.setInputValue("sample", inUse);
  ask({ again: true });
}

function use(writing, message) {
  inUse = writing;
  const isKept = kept.write(writing);
  byId("voice-status").textContent = isKept ? message : `${message} This browser will not keep it.`;
  sendSample();
}

byId("learn").onclick = () => {
  const writing = sample.value.trim();
  const longest = Number(sample.dataset.longest);
  if (!writing) byId("voice-status").textContent = "Paste some writing first.";
  else if (writing.length > longest) {
    byId("voice-status").textContent = `That is too long. Use ${longest.toLocaleString()} characters at most.`;
  } else use(writing, "Suggestions now follow your writing.");
};
byId("forget").onclick = () => use((sample.value = ""), "Forgotten.");
