// One question, and under it the working indicator, then the answer.

import { answerOf } from "./answer.js";
import { el } from "./dom.js";
import { inLanguage, say } from "./words.js";

/** As headings, the questions let a screen reader step through the conversation. */
export const questionOf = (words) => el("h2.question", el("span.unseen", say("page.you_asked"), " "), words);

export class Turn {
  #question = el("bdi");
  #below = el("div.answer");

  constructor(question, isForAPerson = false) {
    this.#question.textContent = question;
    this.#below.append(isForAPerson ? el("p.sent", say("page.sending")) : el("p.working", say("page.working")));
    this.node = el("article.turn", questionOf(this.#question), this.#below);
  }

  answer(reply) {
    this.node.dataset.turn = reply.turn_id;
    this.#question.textContent = reply.question; // masked, as the bank keeps it
    if (reply.language) this.#below.lang = this.#question.lang = reply.language;
    inLanguage(reply.language, () => this.#draw(reply));
    return this;
  }

  #draw(reply) {
    const isWithAPerson = reply.blocks?.some((block) => block.kind === "sent");
    if (!isWithAPerson) this.#below.dataset.by = say("page.assistant");
    this.#below.replaceChildren(...(isWithAPerson ? [el("p.sent", reply.answer)] : answerOf(reply)));
  }
}
