// The connection, the tabs, and the buttons around the editor.
import { byId } from "./dom.js";
import { replace, text } from "./editor.js";
import "./play.js";
import { setOnline } from "./suggestions.js";
import { sendSample } from "./voice.js";

function goOffline() {
  byId("offline").hidden = false;
  setOnline(false);
}

Shiny.initializedPromise.then(() => {
  sendSample();
  setOnline(true);
});
$(document).on("shiny:disconnected", goOffline);
byId("reconnect").onclick = () => location.reload();

const tabs = [...document.querySelectorAll("[role=tab]")];
for (const [number, tab] of tabs.entries()) {
  tab.onclick = () => {
    for (const other of tabs) {
      other.ariaSelected = other === tab;
      other.tabIndex = other === tab ? 0 : -1;
      byId(other.getAttribute("aria-controls")).hidden = other !== tab;
    }
  };
  tab.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const next = step && tabs.at((number + step) % tabs.length);
    next?.focus();
    next?.click();
  };
}

// An example goes on a line of its own, so that it never costs the writer their draft.
let lastExample = null;
for (const example of byId("examples").querySelectorAll("button")) {
  example.onclick = () => {
    const { value } = text;
    const start = value.length - (lastExample && value.endsWith(lastExample) ? lastExample.length : 0);
    lastExample = example.textContent;
    replace(start, value.length, (start && value[start - 1] !== "\n" ? "\n" : "") + lastExample);
  };
}

byId("copy").onclick = ({ target }) => {
  const { selectionStart, selectionEnd } = text;
  text.select();
  const isCopied = document.execCommand("copy"); // unlike the newer call, it works without HTTPS
  text.setSelectionRange(selectionStart, selectionEnd);
  target.textContent = byId("spoken").textContent = isCopied ? "Copied" : "Not copied";
  setTimeout(() => (target.textContent = "Copy"), 1500);
};
