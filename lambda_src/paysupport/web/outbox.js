// Messages that have no answer yet. One that fails waits below the conversation until the customer deals with it.

import { focusComposer, giveBack, isSending } from "./composer.js";
import { button, byId, el, emit, on, setBusy } from "./dom.js";
import { questionOf } from "./turn.js";
import { say } from "./words.js";

/** Each letter, `{body, key, typed}`, with its node once it has failed. */
const letters = new Map();
/** A request keeps its Idempotency-Key until it is answered, so the bank never acts on it twice. */
const keys = new Map();

export const unanswered = () => [...letters.keys()];
export const isAnyHeldBack = () => [...letters.values()].some(Boolean);

/** Only the bank can tell a PIN from an amount. Until it gives its masked copy, no typed word with a digit is drawn. */
export const shownText = ({ body, typed }) => (typed ? body.message.replace(/\S+/g, veil) : body.message);
const veil = (word) => (/\p{N}/u.test(word) ? "•••" : word);

/** Gives the letter to send. It takes the place of any that failed with the same request. */
export function address(body, typed) {
  const request = JSON.stringify(body);
  const letter = { body, typed, key: keys.get(request) ?? crypto.randomUUID() };
  for (const earlier of letters.keys()) if (earlier.key === letter.key) takeOut(earlier);
  keys.set(request, letter.key);
  letters.set(letter, null);
  return letter;
}

export function delivered(letter) {
  keys.delete(JSON.stringify(letter.body));
  takeOut(letter);
}

/** Whether it was still there. */
export function takeOut(letter) {
  letters.get(letter)?.remove();
  return letters.delete(letter);
}

export function restoreUnanswered(kept) {
  for (const letter of kept) {
    keys.set(JSON.stringify(letter.body), letter.key);
    draw(letter, el("p.muted", say("page.not_answered")), retryButton(letter, 0));
  }
}

/** Gives its node. */
export function holdBack(letter, error) {
  const isGone = error.status === 404;
  const why = el("p.notice", { role: "alert" }, isGone ? say("page.start_again", { problem: error.message }) : error.message);
  return draw(letter, why, (error.passing || isGone) && retryButton(letter, error.retryAfter));
}

function draw(letter, why, retry) {
  const putAway = (text) => {
    takeOut(letter);
    giveBack(text);
    emit("outbox-changed");
    focusComposer();
  };
  const edit = letter.typed && button(say("page.edit"), () => putAway(letter.body.message));
  const buttons = el("div.buttons", retry, edit, button(say("page.remove"), () => putAway("")));
  const node = el("article.turn", questionOf(el("bdi", shownText(letter))), el("div.answer", why, buttons));
  byId("outbox").append(node);
  letters.set(letter, node);
  return node;
}

function retryButton(letter, waitSeconds) {
  const until = Date.now() + waitSeconds * 1000;
  const node = button("", retry, ".asks");

  function retry() {
    if (Date.now() < until) return;
    emit("ask-again", letter);
    focusComposer();
  }

  function countDown() {
    const seconds = Math.ceil((until - Date.now()) / 1000);
    setBusy(node, seconds > 0 || isSending());
    node.textContent = seconds > 0 ? say("page.try_again_in", { seconds }) : say("page.try_again");
    if (seconds > 0) setTimeout(countDown, 250);
  }

  countDown();
  return node;
}

// The log can bring the very turn whose reply was lost.
on("messages-drawn", ({ id, messages }) => {
  const wasAnswered = ({ body }) => body.conversation_id === id && messages.some((each) => each.turn_id && each.text === body.message);
  for (const [letter, node] of letters) if (node && wasAnswered(letter)) delivered(letter);
  emit("outbox-changed");
});
