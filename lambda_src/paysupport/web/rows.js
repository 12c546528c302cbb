// The ways to lay out a block's rows.

import { askable } from "./asking.js";
import { el } from "./dom.js";
import { initial } from "./format.js";
import { say } from "./words.js";

const SIGNS = { in: "+", out: "−" };

/** A few figures, side by side. */
export function facts(rows) {
  const fact = (row) => {
    const value = el("dd", row.value, badge(row), smallPrint(row));
    return askable(el("div", el("dt", row.name), value), row.ask, value);
  };
  return el("dl.facts", rows.map(fact));
}

export const list = (rows) => el("ul.rows", rows.map(listItem));

function listItem(row) {
  const value = row.value && el("span.value", row.value);
  return askable(el("li", el("div", el("strong", row.name), " ", badge(row), value, smallPrint(row))), row.ask);
}

export function bars(rows, title = "") {
  const largest = Math.max(1, ...rows.map((row) => row.share_percent ?? 0));
  const cells = ({ name, value, share_percent: percent }) => [
    el("th", { scope: "row" }, el("bdi", name)),
    el("td.share", bar(percent, largest)),
    el("td.amount", value),
  ];
  return el("table.bars", { "aria-label": title }, body(rows, cells));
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

/** The steps behind a chart. */
export function working(rows, title = "") {
  return el("table.payment-table", { "aria-label": title }, body(rows, (row) => paymentCells(row)));
}

function table(rows, markOf) {
  const heading = (selector, id) => el(selector, { scope: "col" }, say(id));
  const head = el("tr", heading("th", "page.payment_column"), heading("th.amount", "page.amount_column"), arrowCell(rows));
  const lines = body(rows, (row) => paymentCells(row, markOf(row)));
  return el("table.payment-table", el("thead", head), lines);
}

function paymentCells(row, mark) {
  const payee = el("div.payee", mark, el("div", el("bdi", row.name), smallPrint(row)));
  return [el("th", { scope: "row" }, payee), el("td.amount", amount(row), badge(row))];
}

function body(rows, cellsOf) {
  const line = (row) => {
    const last = arrowCell(rows);
    return askable(el("tr", cellsOf(row), last), row.ask, last);
  };
  return el("tbody", rows.map(line));
}

/** A table has this column if any of its rows can be asked about. */
const arrowCell = (rows) => rows.some((row) => row.ask) && el("td.arrow-cell");

function amount({ value, flow }) {
  return flow === "none" ? el("s", value) : el(flow === "in" ? "span.in" : "span", SIGNS[flow], value);
}

const badge = ({ badge: text, tone }) => text && el(tone ? `span.badge.${tone}` : "span.badge", text);

export function smallPrint({ details, notes = [] }) {
  const line = details && el("span.details", details.map((detail) => el("small", detail, " ")));
  return [line, ...notes.map((note) => el("small", note))];
}
