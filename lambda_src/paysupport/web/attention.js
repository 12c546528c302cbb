// What needs attention, at the top of a new conversation. Nothing waits for it, and a failure shows nothing.

import { get } from "./api.js";
import { askable } from "./asking.js";
import { byId, el, icon } from "./dom.js";
import { smallPrint } from "./rows.js";

const [card, list] = ["attention", "attention-items"].map(byId);
let latestLoad = 0;

export async function showAttention(accountId) {
  const thisLoad = ++latestLoad;
  card.hidden = true;
  const found = await get("attention", { account_id: accountId }).catch(() => null);
  if (thisLoad !== latestLoad || !found?.items?.length) return;
  list.lang = found.language;
  list.replaceChildren(...found.items.map(item));
  card.hidden = false;
}

function item(row) {
  const mark = el(row.tone ? `span.avatar.${row.tone}` : "span.avatar", icon("alert"));
  return askable(el("li", mark, el("div", el("strong", row.name), smallPrint(row))), row.ask);
}
