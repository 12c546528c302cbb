// Keeps the conversation on screen up to date, for as long as it waits for a person, a result or a decision.

import { post } from "./api.js";
import { markRead } from "./cases.js";
import { focusComposer, showNotice } from "./composer.js";
import { announce, byId, emit, isBusy, on, setBusy } from "./dom.js";
import { authorOf } from "./messages.js";
import { poller } from "./poll.js";
import { showPresence } from "./presence.js";
import { scrollTo } from "./scrolling.js";

// docs/cost.md sizes the API's throttle by the quickest of these.
const PACES = {
  person: { soonestSeconds: 3, latestSeconds: 8 },
  result: { soonestSeconds: 3, latestSeconds: 15 },
  decision: { soonestSeconds: 5, latestSeconds: 60 },
};
const AFTER_A_FAILURE = { soonestSeconds: 5, latestSeconds: 60 };
// A person can take until the morning.
const AFTER_A_SILENCE = { soonestSeconds: 3, latestSeconds: 30 };
const SILENCE_MS = 15 * 60_000;
const NEAR_THE_END = 120; // pixels

const [scroller, jump, back] = ["scroller", "new-message", "back"].map(byId);
let followed = null;
let failure = null;
let heardAt = 0;
let unseen = null; // the first message that arrived below the edge

export const catchUp = poller(check, () => {
  if (failure) return failure.status !== 404 && AFTER_A_FAILURE;
  const awaited = followed?.log.standing?.waiting_for;
  return awaited === "person" && Date.now() - heardAt > SILENCE_MS ? AFTER_A_SILENCE : PACES[awaited];
});

export function follow(conversation) {
  [followed, failure, heardAt] = [conversation, null, Date.now()];
  showPresence(null);
  forgetUnseen();
}

async function check() {
  const conversation = followed;
  if (!conversation?.id || conversation.stage === "loading") return false;
  const { log } = conversation;
  const isHistory = !log.standing; // it comes late to a tab that opened hidden, and only its end is news
  let wasAtTheEnd;
  const noteScroll = () => (wasAtTheEnd = isAtTheEnd());
  noteScroll();
  scroller.addEventListener("scroll", noteScroll);
  const news = await log.read().catch((error) => error);
  scroller.removeEventListener("scroll", noteScroll);
  if (conversation !== followed) return false;
  failure = news instanceof Error ? news : null;
  showPresence(log.standing, Boolean(failure));
  if (failure) throw failure;

  if (news.length) heardAt = Date.now();
  const told = news.filter(({ message }) => message.case_id && message.author !== "customer");
  const latest = new Map(told.map(({ message }) => [message.case_id, message.id]));
  if (latest.size) Promise.all([...latest].map((each) => markRead(...each))).then(() => emit("cases-changed"));
  const drawn = news.filter(({ node }) => node);
  if (drawn.length && conversation.stage === "shown") present(isHistory ? drawn.slice(-1) : drawn, wasAtTheEnd);
  if (drawn.length) emit("messages-drawn", { id: conversation.id, messages: drawn.map(({ message }) => message) });
  return news.length > 0;
}

/** Someone who has scrolled back to read is not pulled away. */
function present(drawn, wasAtTheEnd) {
  const spoken = drawn.filter(({ message }) => message.author !== "customer");
  if (spoken.length) announce(spoken.map(({ message }) => `${authorOf(message)}: ${message.text}`).join(" "));
  if (wasAtTheEnd) return scrollTo(drawn[0].node);
  unseen ??= drawn[0].node;
  jump.hidden = false;
}

const isAtTheEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_THE_END;

function forgetUnseen() {
  [unseen, jump.hidden] = [null, true];
}

async function backToTheAssistant() {
  if (isBusy(back)) return;
  setBusy(back, true);
  showNotice("");
  try {
    await post(`conversations/${followed.id}/assistant`);
    focusComposer();
    await catchUp();
  } catch (error) {
    showNotice(error.message);
  }
  setBusy(back, false);
}

back.addEventListener("click", backToTheAssistant);
jump.addEventListener("click", () => {
  scrollTo(unseen);
  scroller.focus({ preventScroll: true });
  forgetUnseen();
});
scroller.addEventListener("scroll", () => {
  if (unseen?.getBoundingClientRect().top < scroller.getBoundingClientRect().bottom - NEAR_THE_END / 2) forgetUnseen();
});
on("action-decided", catchUp);
on("action-settled", catchUp);
// Staff can reopen a case after the polling has stopped.
on("cases-read", (cases) => cases.some((each) => each.unread && each.conversation_id === followed?.id) && catchUp());
