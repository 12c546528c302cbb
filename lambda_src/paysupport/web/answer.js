// A reply: its blocks, how it was reached, and what to ask next.

import { accountName } from "./accounts.js";
import { questionButton } from "./asking.js";
import { cardOf } from "./cards.js";
import { focusComposer } from "./composer.js";
import { button, el, emit } from "./dom.js";
import { proposalCard } from "./proposal.js";
import { ratingOf } from "./rating.js";
import { scrollTo } from "./scrolling.js";
import { say } from "./words.js";

export function answerOf(reply) {
  const blocks = reply.blocks ?? blocksOfFormat1(reply);
  // The one account of an answer is a footnote. Several stay where they are, each beside its own results.
  const accounts = blocks.filter((block) => block.kind === "account");
  const account = accounts.length === 1 ? accounts[0] : null;
  // In an emergency the first thing to press belongs beside the phone number, not below a list. A proposal is there already.
  const call = !reply.action && blocks.find((block) => block.kind === "call");
  const next = nextQuestions(reply);
  const body = blocks.filter((block) => block !== account).flatMap((block) => [...drawn(block, reply), block === call && next]);
  return [...body, personButton(reply), foot(reply, account), !call && next].filter(Boolean);
}

/** A reply that was stored before there were blocks, when a dispute was all that could be proposed. */
function blocksOfFormat1({ answer, action }) {
  const proposal = action && { kind: "proposal", title: say("dispute.title_label"), quote: action.summary };
  return [{ kind: "text", text: answer }, proposal].filter(Boolean);
}

function drawn(block, { action }) {
  const card = block.kind === "proposal" ? action && proposalCard(block, action) : cardOf(block);
  const more = block.more && questionButton(block.more, ".more");
  if (!card) return [paragraph(block.text), more];
  if (more) card.append(more);
  return [block.lead && paragraph(block.lead), card];
}

const paragraph = (text) => el("p.prose", { dir: "auto" }, text);

function personButton({ offer_person: offered }) {
  const open = () => emit("person-wanted");
  return offered && el("div.buttons.offer", button(say("page.talk_to_a_person"), open));
}

function nextQuestions({ suggestions = [] }) {
  const buttons = suggestions.map((suggestion) => questionButton(suggestion));
  return buttons.length && el("div.buttons.next", { role: "group", "aria-labelledby": "next-questions" }, buttons);
}

function foot(reply, account) {
  const { sources, switch_to: other } = reply;
  const parts = [sources.length && trace(sources), account && el("small", account.text), other && switchButton(other)];
  return el("div.foot", parts, ratingOf(reply));
}

/** Starts a conversation about another account, which the question named. */
function switchButton(accountId) {
  const node = el("button.link-button", say("page.ask_about", { account_name: accountName(accountId) }));
  node.addEventListener("click", () => {
    emit("new-conversation", { accountId });
    focusComposer();
  });
  return node;
}

function trace(sources) {
  const steps = new Set(sources.map((source) => source.explanation ?? say("source.records")));
  const list = el("ul", [...steps].map((step) => el("li", step)));
  const node = el("details.trace", el("summary", say("page.how_i_got_this")), list);
  // It is the last thing in a turn, so it tends to open below the edge of the conversation.
  node.addEventListener("toggle", () => node.open && scrollTo(node.parentElement, "nearest"));
  return node;
}
