// A block as a card. Its kind picks an icon and a layout for its rows; all else is the same for every kind.

import { dial } from "./config.js";
import { el, icon } from "./dom.js";
import { chart, choiceTable, facts, list, paymentTable } from "./rows.js";

const LOOKS = new Map([
  ["balance", { symbol: "wallet", layout: facts }],
  ["figures", { symbol: "chart", layout: facts }],
  ["breakdown", { symbol: "chart", layout: chart }],
  ["payments", { symbol: "card", layout: paymentTable }],
  ["choices", { symbol: "card", layout: choiceTable }],
  ["cases", { symbol: "shield", layout: list }],
  ["policy", { symbol: "page", layout: list }],
  ["proposal", { symbol: "shield", layout: paymentTable }],
]);

/** Nothing for a kind that is only words, or that this page does not know. */
export function cardOf(block) {
  if (block.kind === "call") return callCard(block);
  if (!LOOKS.has(block.kind)) return null;
  const { symbol, layout } = LOOKS.get(block.kind);
  const { kind, title, badge, figure, caption, quote, rows, notes = [] } = block;
  return el(
    `div.card.${kind}`,
    title && el("h3", icon(symbol), title, badge && el("span.badge.warning", badge)),
    figure && el("p.figure", el("small", caption), figure),
    quote && el("blockquote", quote),
    rows && layout(rows, title),
    notes.map((note) => el("p.card-note", note)),
  );
}

function callCard({ caption, figure }) {
  const words = el("span", el("small", caption), " ", el("strong", figure));
  return el("a.call", { href: `tel:${dial}` }, icon("phone"), words);
}
