// "Why these words?": a column for each suggestion, a row for each source of evidence.
import { byId, element, percent } from "./dom.js";

const ORDERS = ["no context", "the last word", "the last two", "the last three"];

function row(label, cells, className = "") {
  return element("tr", { className }, element("th", { scope: "row" }, label), ...cells);
}

function cell(text, strength = 0, className = "") {
  const made = element("td", { className }, text);
  made.style.setProperty("--strength", Math.min(1, strength));
  return made;
}

export function showReasons(why) {
  if (!why.length) return;
  const total = ({ orders }) => orders.reduce((sum, share) => sum + share);
  const factor = (times) =>
    times === null
      ? cell("new word", 1)
      : cell(`×${times.toFixed(times < 10 ? 1 : 0)}`, Math.abs(Math.log(times)) / 2, times < 1 ? "lowers" : "");
  byId("reasons").replaceChildren(
    row("Word", why.map(({ word }) => element("th", { scope: "col" }, word))),
    ...ORDERS.map((label, order) =>
      row(`${order + 1}-grams: ${label}`, why.map((one) => cell(percent(one.orders[order]), one.orders[order] / (total(one) || 1)))),
    ),
    row("Tables together", why.map((one) => cell(percent(total(one)))), "sum"),
    ...Object.keys(why[0].signals).map((name) => row(name, why.map(({ signals }) => factor(signals[name])), "signal")),
    row("Shown", why.map(({ probability }) => cell(percent(probability))), "sum"),
  );
}
