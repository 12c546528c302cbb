// The ways to lay out a block's rows.

import { el } from "./dom.js";
import { initial } from "./format.js";
import { say } from "./words.js";

const SIGNS = { in: "+", out: "−" };

/** A few figures, side by side. */
export function facts(rows) {
  const fact = (row) => el("div", el("dt", row.name), el("dd", row.value, badge(row), smallPrint(row)));
  return el("dl.facts", rows.map(fact));
}

export const list = (rows) => el("ul.rows", rows.map(listItem));

export function listItem(row) {
  return el("li", el("strong", row.name), " ", badge(row), row.value && el("span.value", row.value), smallPrint(row));
}

export function chart(rows, title = "") {
  const largest = Math.max(1, ...rows.map((row) => row.share_percent ?? 0));
  const line = ({ name, value, share_percent: percent }) =>
    el("tr", el("th", { scope: "row" }, el("bdi", name)), el("td.share", bar(percent, largest)), el("td.amount", value));
  return el("table.chart", { "aria-label": title }, el("tbody", rows.map(line)));
}

function bar(percent, largest) {
  if (percent === undefined) return null;
  const fill = el("span.fill");
  fill.style.setProperty("--length", percent / largest);
  return el("div", fill, el("small", percent ? say("page.share", { percent }) : say("page.tiny_share")));
}

export function paymentTable(rows) {
  return table(rows, (row) => el("span.avatar", { "aria-hidden": true }, initial(row.name)));
}

/** Each payment has the number by which the customer can name it. */
export const choiceTable = (rows) => table(rows, (row) => el("span.avatar", row.number));

function table(rows, markOf) {
  const heading = (selector, id) => el(selector, { scope: "col" }, say(id));
  const head = el("tr", heading("th", "page.payment_column"), heading("th.amount", "page.amount_column"));
  const line = (row) => {
    const payee = el("div.payee", markOf(row), el("div", el("bdi", row.name), smallPrint(row)));
    return el("tr", el("th", { scope: "row" }, payee), el("td.amount", amount(row), badge(row)));
  };
  return el("table.payment-table", el("thead", head), el("tbody", rows.map(line)));
}

function amount({ value, flow }) {
  return flow === "none" ? el("s", value) : el(flow === "in" ? "span.in" : "span", SIGNS[flow], value);
}

const badge = ({ badge: text, tone }) => text && el(tone ? `span.badge.${tone}` : "span.badge", text);

function smallPrint({ details, notes = [] }) {
  const line = details && el("span.details", details.map((detail) => el("small", detail, " ")));
  return [line, ...notes.map((note) => el("small", note))];
}
