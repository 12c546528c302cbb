// A proposed dispute. Its Confirm button is the only thing on the page that files one.

import { post } from "./api.js";
import { cardOf } from "./cards.js";
import { language } from "./config.js";
import { button, el, emit, on, setBusy } from "./dom.js";
import { time } from "./format.js";
import { say } from "./words.js";

const STATES = {
  pending: { badge: say("page.pending_label") },
  confirmed: { badge: say("page.confirmed_label"), words: say("page.confirmed") },
  cancelled: { badge: say("page.cancelled_label"), words: say("page.cancelled") },
  expired: { badge: say("page.expired_label"), words: say("page.expired") },
  refused: { badge: say("page.refused_label") },
};
const STATE_BY_CODE = { action_confirmed: "confirmed", action_cancelled: "cancelled", action_expired: "expired" };

export function disputeCard(block, action) {
  const badge = el("span.badge", { lang: language });
  const notice = el("p.notice", { role: "alert", lang: language });
  const outcome = el("p.outcome", { tabindex: -1, lang: language });
  const buttons = [
    button(say("page.confirm"), () => decide("confirm"), ".primary"),
    button(say("page.cancel"), () => decide("cancel")),
  ];
  const deadline = say("page.confirm_by", { time: time(new Date(action.expires_at)) });
  const choice = el("div.answer", { lang: language }, el("small", deadline), el("div.buttons", buttons));
  const node = cardOf(block);
  node.dataset.action = action.id;
  node.querySelector("h3").append(badge);
  node.append(notice, choice, outcome);

  function show(state, words = STATES[state].words) {
    node.dataset.state = state;
    badge.textContent = STATES[state].badge;
    badge.classList.toggle("warning", state !== "confirmed");
    choice.hidden = state !== "pending";
    outcome.textContent = words ?? "";
  }

  async function decide(verb) {
    notice.textContent = "";
    for (const each of buttons) setBusy(each, true);
    try {
      const decision = await post(`actions/${action.id}/${verb}`);
      emit(action.id, decision);
      emit("activity");
    } catch (error) {
      const settled = error.status === 409 || error.status === 410;
      if (settled) show(STATE_BY_CODE[error.code] ?? "refused", error.message);
      else notice.textContent = error.message;
    }
    for (const each of buttons) setBusy(each, false);
    if (choice.hidden) outcome.focus();
  }

  show(action.state);
  // A typed "yes" brings up a second card for the same proposal, and a decision settles both.
  on(action.id, (decision) => choice.hidden || show(decision.action.state, decision.answer));
  return node;
}
