// A block as a card. Its kind picks an icon and a layout for its rows; all else is the same for every kind.

import { steppedLine } from "./chart.js";
import { dial } from "./config.js";
import { el, icon } from "./dom.js";
import { bars, choiceTable, facts, list, paymentTable, working } from "./rows.js";
import { say } from "./words.js";

const LOOKS = new Map([
  ["balance", { symbol: "wallet", layout: facts }],
  ["figures", { symbol: "chart", layout: facts }],
  ["breakdown", { symbol: "chart", layout: bars }],
  ["chart", { symbol: "clock", layout: working }],
  ["payments", { symbol: "card", layout: paymentTable }],
  ["choices", { symbol: "card", layout: choiceTable }],
  ["cases", { symbol: "shield", layout: list }],
  ["policy", { symbol: "page", layout: list }],
  ["proposal", { symbol: "shield", layout: paymentTable }],
]);

/** Nothing for a kind that is only words, or that this page does not know. */
export function cardOf(block) {
  if (block.kind === "call") return callCard(block);
  if (block.kind === "link") return linkCard(block);
  if (!LOOKS.has(block.kind)) return null;
  const { symbol, layout } = LOOKS.get(block.kind);
  const { kind, title, badge, figure, caption, quote, points, rows, notes = [] } = block;
  return el(
    `div.card.${kind}`,
    title && el("h3", icon(symbol), title, badge && el("span.badge.warning", badge)),
    figure && el("p.figure", el("small", caption), figure),
    quote && el("blockquote", quote),
    points?.length && steppedLine(points),
    rows && layout(rows, title),
    notes.map((note) => el("p.card-note", note)),
  );
}

/** Nothing unless it is https. The site that opens learns nothing of this page, and cannot reach back into it. */
function linkCard({ link, title, caption, rows, notes = [] }) {
  const url = URL.canParse(link) && new URL(link);
  if (url.protocol !== "https:") return null;
  const where = el("span.details", [caption, url.host].map((detail) => detail && el("small", detail, " ")));
  const anchor = el(
    "a",
    { href: url.href, target: "_blank", rel: "noopener noreferrer" },
    el("span.avatar", icon("page")),
    el("span", title, " ", where, el("span.unseen", say("page.opens_new_tab"))),
    icon("away"),
  );
  return el("div.card.link", anchor, rows && facts(rows), notes.map((note) => el("p.card-note", note)));
}

function callCard({ caption, figure }) {
  const words = el("span", el("small", caption), " ", el("strong", figure));
  return el("a.call", { href: `tel:${dial}` }, icon("phone"), words);
}
