// The message box and the suggested questions.

import { byId, emit, isBusy, setBusy, withRetry } from "./dom.js";
import { say } from "./words.js";

const box = byId("message");

export const draft = () => box.value;

export const isSending = () => isBusy(byId("send"));

/** One question at a time: while it runs, nothing that asks can be pressed. */
export function setSending(sending) {
  for (const control of document.querySelectorAll("#send, .asks")) setBusy(control, sending);
}

export function showNotice(text, retry) {
  byId("chat-notice").replaceChildren(...(retry ? withRetry(text, say("page.try_again"), retry) : [text].filter(Boolean)));
}

/** Puts a message back, ahead of whatever has been typed since. */
export function giveBack(message) {
  if (!box.value.includes(message)) box.value = `${message}\n${box.value}`.trim();
}

/** On a touch screen, focus would bring up the keyboard over the answer. */
export function focusComposer() {
  byId(matchMedia("(pointer: coarse)").matches ? "scroller" : "message").focus({ preventScroll: true });
}

byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  const message = box.value.trim();
  if (!message || isSending()) return;
  box.value = "";
  emit("ask", { message, typed: true });
});

box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  box.form.requestSubmit();
});

for (const suggestion of byId("suggestions").children) {
  suggestion.addEventListener("click", () => {
    emit("ask", { message: suggestion.textContent });
    focusComposer();
  });
}
