// A reply: its blocks, what to do next, and how it was reached.

import { accountName } from "./accounts.js";
import { cardOf } from "./cards.js";
import { focusComposer } from "./composer.js";
import { disputeCard } from "./dispute.js";
import { button, el, emit } from "./dom.js";
import { say } from "./words.js";

export function answerOf(reply) {
  const blocks = reply.blocks ?? blocksOfFormat1(reply);
  const account = blocks.find((block) => block.kind === "account");
  const body = blocks.filter((block) => block !== account).flatMap((block) => drawn(block, reply));
  return [...body, nextSteps(reply), foot(reply.sources, account)].filter(Boolean);
}

/** A reply that was stored before there were blocks. */
function blocksOfFormat1({ answer, action }) {
  const proposal = action && { kind: "proposal", title: say("dispute.title_label"), quote: action.summary };
  return [{ kind: "text", text: answer }, proposal].filter(Boolean);
}

function drawn(block, { action }) {
  const card = block.kind === "proposal" ? action && disputeCard(block, action) : cardOf(block);
  return card ? [block.lead && paragraph(block.lead), card] : [paragraph(block.text)];
}

const paragraph = (text) => el("p.prose", { dir: "auto" }, text);

function nextSteps({ switch_to: accountId, offer_person: offerPerson, question }) {
  const askThere = () => {
    emit("new-conversation", { accountId, question });
    focusComposer();
  };
  const buttons = [
    accountId && button(say("page.ask_about", { account_name: accountName(accountId) }), askThere),
    offerPerson && button(say("page.talk_to_a_person"), () => emit("person-wanted")),
  ];
  return buttons.some(Boolean) && el("div.buttons", buttons);
}

function foot(sources, account) {
  const parts = [sources.length && trace(sources), account && el("small", account.text)];
  return parts.some(Boolean) && el("div.foot", parts);
}

function trace(sources) {
  const steps = new Set(sources.map((source) => source.explanation ?? say("source.records")));
  const list = el("ul", [...steps].map((step) => el("li", step)));
  const node = el("details.trace", el("summary", say("page.how_i_got_this")), list);
  // It is the last thing in a turn, so it tends to open below the edge of the conversation.
  node.addEventListener("toggle", () => node.open && node.parentElement.scrollIntoView({ block: "nearest" }));
  return node;
}
