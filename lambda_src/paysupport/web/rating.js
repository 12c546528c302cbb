// Thumbs up or down on an answer.

import { post } from "./api.js";
import { showNotice } from "./composer.js";
import { announce, el, icon } from "./dom.js";
import { say } from "./words.js";

export function ratingOf({ conversation_id: id, turn_id, helpful: stored }) {
  const thumbs = new Map([thumb(true, say("page.helpful")), thumb(false, say("page.not_helpful"))]);
  let sending = Promise.resolve(); // in turn, so that the last one pressed is the one that counts

  function thumb(helpful, label) {
    const node = el("button", { "aria-label": label, title: label }, icon("thumb"));
    node.addEventListener("click", () => {
      show(helpful);
      sending = sending.then(() => send(helpful));
    });
    return [helpful, node];
  }

  async function send(helpful) {
    try {
      if (helpful !== stored) await post(`conversations/${id}/feedback`, { turn_id, helpful });
      stored = helpful;
      announce(say("page.thanks_for_rating"));
    } catch (error) {
      showNotice(error.message);
    }
    show(stored);
  }

  function show(chosen) {
    for (const [helpful, node] of thumbs) node.ariaPressed = helpful === chosen;
  }

  show(stored);
  return el("div.rating", { role: "group", "aria-label": say("page.rate_this_answer") }, [...thumbs.values()]);
}
