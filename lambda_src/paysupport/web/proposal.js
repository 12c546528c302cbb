// The card of a proposed action, of any kind. Its Confirm button is the only thing on the page that sets one going.

import { decide, follow, watch } from "./actions.js";
import { questionButton } from "./asking.js";
import { cardOf } from "./cards.js";
import { phone } from "./config.js";
import { announce, button, el, emit, setBusy } from "./dom.js";
import { time } from "./format.js";
import { answersTo, forgetAnswers, questionsOf } from "./questions.js";
import { scrollTo } from "./scrolling.js";
import { inLanguage, say, spokenLanguage } from "./words.js";

// By an action's result, or else its state. `words` stand in until the bank has given its own.
const LOOKS = {
  pending: { badge: "page.pending_label", tone: "warning" },
  cancelled: { badge: "page.cancelled_label", tone: "warning", words: "page.cancelled" },
  expired: { badge: "page.expired_label", tone: "warning", words: "page.expired" },
  confirmed: { badge: "page.received_label", tone: "warning" },
  executing: { badge: "page.executing_label", tone: "warning", words: "page.executing" },
  succeeded: { badge: "page.succeeded_label", tone: "good" },
  refused: { badge: "page.refused_label", tone: "bad" },
  with_staff: { badge: "page.confirmed_label", tone: "warning", words: "page.confirmed" },
  resolved: { badge: "case.resolved_label", tone: "" },
};

export function proposalCard(block, action) {
  const language = spokenLanguage();
  const badge = el("span.badge");
  const notice = el("p.notice", { role: "alert" });
  const outcome = el("p.outcome", { tabindex: -1 });
  const next = el("div.buttons.next-steps");
  const confirm = button(action.confirm_label || say("page.confirm"), () => press("confirm", answersTo(action)), ".primary");
  const cancel = button(say("page.cancel"), () => press("cancel"));
  const signIn = button(say("page.sign_in_again"), () => emit("fresh-sign-in-wanted", action.id), ".primary");
  const checkAgain = button(say("page.check_again"), () => follow(action.id));
  signIn.hidden = true;
  const deadline = el("small", say("page.confirm_by", { time: time(new Date(action.expires_at)) }));
  const choice = el("div.answer", questionsOf(action), notice, el("div.buttons.decision", confirm, signIn, cancel, moreUntil(deadline)), deadline);
  const node = cardOf({ ...block, title: action.title || block.title });
  node.dataset.action = action.id;
  node.querySelector("h3").append(badge);
  node.append(choice, outcome, next);

  function show({ state, result, answer, case: itsCase, suggestions = [], stalled }, isNews) {
    const stage = result === "with_staff" && itsCase?.status === "resolved" ? "resolved" : (result ?? state);
    const look = LOOKS[stage];
    Object.assign(node.dataset, { state, stage: stalled ? "stalled" : stage });
    Object.assign(badge, { textContent: say(look.badge), className: `badge ${look.tone}` });
    choice.hidden = state !== "pending";
    if (choice.hidden) forgetAnswers(action);

    const own = stalled ? say("page.no_result_yet", { phone }) : !answer && look.words && say(look.words);
    const wasInView = isNews && isInView(outcome);
    outcome.textContent = own || answer || "";
    if (next.contains(document.activeElement)) outcome.focus();
    next.replaceChildren(...(stalled ? [checkAgain] : suggestions.map((suggestion) => questionButton(suggestion))));
    if (isNews) announce(outcome.textContent, language);
    if (wasInView) reveal();
  }

  async function press(verb, body) {
    notice.textContent = "";
    for (const each of [confirm, cancel]) setBusy(each, true);
    try {
      await decide(action.id, verb, body);
      outcome.focus();
      reveal();
    } catch (error) {
      notice.textContent = error.message;
      if (error.code === "sign_in_again") offerSignIn();
      scrollTo(notice, "nearest");
    }
    for (const each of [confirm, cancel]) setBusy(each, false);
  }

  function offerSignIn() {
    [confirm.hidden, signIn.hidden] = [true, false];
    signIn.focus();
  }

  const reveal = () => scrollTo(next.hasChildNodes() ? next : outcome, "nearest");

  watch(action, (...news) => inLanguage(language, () => show(...news)));
  return node;
}

/** On a short screen the buttons are pinned over the rest of the card, which would then look complete. */
function moreUntil(end) {
  const more = button(say("page.more_below"), () => scrollTo(end, "end"), ".more-below");
  more.hidden = true;
  new IntersectionObserver((seen) => (more.hidden = seen.at(-1).isIntersecting)).observe(end);
  return more;
}

/** After a fresh sign-in. The focus goes to words, so that a key still held down cannot confirm. */
export function returnTo(actionId) {
  const card = [...document.querySelectorAll(".proposal")].findLast((each) => each.dataset.action === actionId);
  if (card?.dataset.state !== "pending") return scrollTo(card, "nearest");
  const words = el("p.outcome", { tabindex: -1 }, inLanguage(card.closest("[lang]").lang, () => say("page.still_to_confirm")));
  card.querySelector(".decision").before(words);
  words.focus({ preventScroll: true });
  scrollTo(card, "end");
}

function isInView(node) {
  const { top, bottom } = node.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}
