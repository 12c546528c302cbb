// The conversation on screen. One that the customer leaves while a turn is running finishes out of sight.

import { selectAccount } from "./accounts.js";
import { learn } from "./actions.js";
import { post } from "./api.js";
import { showAttention } from "./attention.js";
import { draft, giveBack, setSending, showNotice } from "./composer.js";
import { announce, byId, el, emit, on } from "./dom.js";
import { catchUp, follow } from "./following.js";
import { pickedLanguage } from "./language.js";
import { Log, readTurns } from "./log.js";
import { address, delivered, holdBack, isAnyHeldBack, restoreUnanswered, shownText, takeOut, unanswered } from "./outbox.js";
import { personJoined } from "./presence.js";
import { scrollTo, scrollToTurn } from "./scrolling.js";
import { Turn } from "./turn.js";
import { say } from "./words.js";

let shown;

export const currentPlace = () => ({ id: shown.id, accountId: shown.accountId, unanswered: unanswered(), draft: draft() });

/** Settles once the conversation is on screen. */
export async function resume({ id, accountId, unanswered: letters = [], draft: text = "" }) {
  giveBack(text);
  restoreUnanswered(letters);
  await open(accountId, id);
  scrollTo(byId("outbox").lastElementChild, "nearest");
}

async function open(accountId, id = null) {
  const conversation = { id, accountId: selectAccount(accountId), node: el("div"), stage: id ? "loading" : "shown" };
  conversation.log = new Log(conversation);
  shown = conversation;
  follow(conversation);
  byId("turns").replaceChildren(id ? el("div.turn", el("p.working", say("page.opening"))) : conversation.node);
  showNotice("");
  refresh();
  if (!id) return showAttention(conversation.accountId);
  try {
    const { account_id, turns } = await readTurns(id);
    if (conversation !== shown) return;
    conversation.node.append(...turns.map((reply) => new Turn(reply.question).answer(reply).node));
    conversation.node.dataset.empty = say("page.replies_appear_here");
    Object.assign(conversation, { accountId: selectAccount(account_id), stage: "catching-up" });
    await catchUp();
    if (conversation !== shown) return;
    conversation.stage = "shown";
    byId("turns").replaceChildren(conversation.node);
    refresh();
    scrollToTurn(conversation.node.lastElementChild);
  } catch (error) {
    if (conversation !== shown || error.endsSession) return;
    open(accountId);
    showNotice(error.message, error.passing && (() => open(accountId, id)));
  }
}

const isBusy = ({ stage, asking }) => stage !== "shown" || Boolean(asking);

async function ask({ message, lookup, typed }) {
  const conversation = shown;
  const place = { conversation_id: conversation.id, account_id: conversation.accountId };
  const letter = address({ message, lookup, language: pickedLanguage(), ...place }, typed);
  const isForAPerson = Boolean(personJoined()) && !lookup;
  const turn = new Turn(shownText(letter), isForAPerson);
  conversation.node.append(turn.node);
  conversation.asking = true;
  showNotice("");
  announce(say(isForAPerson ? "page.sending" : "page.working_aloud"));
  refresh();
  scrollTo(turn.node);
  const reply = await post("chat", letter.body, { "Idempotency-Key": letter.key }).catch((error) => error);
  conversation.asking = false;
  const drawn = reply instanceof Error ? failed(letter, turn, reply) : answered(conversation, letter, turn, reply);
  refresh();
  scrollToTurn(drawn);
  if (conversation !== shown) return;
  // The turn may have opened a case, and the strip that says so takes room from the answer.
  const room = byId("scroller").clientHeight;
  await catchUp();
  if (byId("scroller").clientHeight < room && !drawn.nextSibling) scrollToTurn(drawn);
}

/** In the conversation that it was written for, which may no longer be on screen. */
async function askAgain(letter) {
  const { conversation_id: id, account_id: accountId } = letter.body;
  if (id ? id !== shown.id : accountId !== shown.accountId) await open(accountId, id);
  if (!isBusy(shown) && takeOut(letter)) ask({ ...letter.body, typed: letter.typed });
}

function answered(conversation, letter, turn, reply) {
  delivered(letter);
  conversation.id = reply.conversation_id;
  // After a reload, a repeated request can get a reply that is already on screen.
  if (conversation.node.querySelector(`[data-turn="${reply.turn_id}"]`)) turn.node.remove();
  else turn.answer(reply);
  if (conversation.id === shown.id) announce(reply.answer, reply.language);
  if (conversation.id === shown.id && conversation !== shown) open(shown.accountId, shown.id); // left, then reopened
  const undecided = [...conversation.node.querySelectorAll('[data-state="pending"]')];
  const mayCancel = reply.action || !reply.sources.length;
  if (mayCancel && undecided.some((card) => card.dataset.action !== reply.action?.id)) updateProposals(conversation);
  emit("activity");
  return turn.node;
}

/** A typed "no" or a newer proposal can cancel one. Only the history says so; if it cannot be read, Confirm will. */
async function updateProposals({ id }) {
  const { turns = [] } = await readTurns(id).catch(() => ({}));
  for (const { action } of turns) if (action) learn(action);
}

function failed(letter, turn, error) {
  announce("");
  turn.node.remove();
  return holdBack(letter, error);
}

function refresh() {
  byId("welcome").hidden = Boolean(shown.id) || shown.node.hasChildNodes() || isAnyHeldBack();
  setSending(isBusy(shown));
  emit("conversation-shown", shown.id);
}

on("ask", ask);
on("ask-again", askAgain);
on("outbox-changed", refresh);
// A card's button waits for no running turn: it starts a conversation of its own.
on("ask-at-once", (question) => {
  if (isBusy(shown)) open(shown.accountId);
  ask(question);
});
on("open-conversation", ({ account_id, id }) => open(account_id, id));
on("handed-off", ({ account_id, conversation_id: id }) => (id === shown.id ? catchUp() : open(account_id, id)));
on("new-conversation", ({ accountId = shown.accountId }) => open(accountId));
