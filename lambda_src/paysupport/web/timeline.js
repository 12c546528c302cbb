// One case, with all that has been said about it, and the way to its conversation.

import { get } from "./api.js";
import { detailsOf, dueOf, focusCase, loadCases, markRead, nameOf, statusOf, subjectOf } from "./cases.js";
import { focusComposer } from "./composer.js";
import { byId, el, emit, on, withRetry } from "./dom.js";
import { linkTo } from "./links.js";
import { authorOf, timeOf } from "./messages.js";
import { smallPrint } from "./rows.js";
import { say } from "./words.js";

const OPENING = "0"; // the id of a timeline's first entry, which is the case's summary
const OPENED = { complaint: say("page.you_complained"), handoff: say("page.you_asked_for_a_person") };

const [dialog, title, body, notice, link] = ["case", "case-title", "case-body", "case-notice", "case-conversation"].map(byId);
let shown = null; // {id, found}

export async function showCase(id) {
  const showing = (shown = { id });
  title.textContent = id;
  notice.textContent = "";
  link.hidden = true;
  body.replaceChildren(el("p.working", say("page.one_moment")));
  if (!dialog.open) dialog.showModal();
  await read(showing);
}

async function read(showing) {
  const answer = await get(`cases/${showing.id}`).catch((error) => error);
  if (showing !== shown) return;
  if (answer instanceof Error) {
    const retry = answer.passing && withRetry(answer.message, say("page.try_again"), () => showCase(showing.id));
    notice.replaceChildren(...(retry || [answer.message]));
    return showing.found || body.replaceChildren();
  }
  const { case: found, timeline } = answer;
  showing.found = found;
  showing.readUpTo ??= found.unread ? (answer.read_up_to ?? OPENING) : timeline.at(-1).id;
  const isNew = ({ id, author, action_id: action }, place) => id > showing.readUpTo && author !== "customer" && !(action && place === 1);
  const standing = found.status === "open" && (found.stage_text || dueOf(found));
  notice.textContent = "";
  title.replaceChildren(nameOf(found), " ", statusOf(found));
  body.replaceChildren(
    el("div", smallPrint({ details: detailsOf(found) }), standing && el("p.outcome", standing)),
    el("ol.timeline", timeline.map((message, place) => entry(message, found, isNew(message, place)))),
  );
  Object.assign(link, { href: linkTo("conversation", found.conversation_id), hidden: !found.conversation_id });
  body.querySelector(".unread")?.closest("li").scrollIntoView({ block: "nearest" });
  if (found.unread) markRead(found.id, timeline.at(-1).id).then(loadCases);
}

function entry(message, found, isNew) {
  const isOpening = message.id === OPENING;
  const who = isOpening ? say("page.case_opened") : authorOf(message);
  const text = isOpening ? subjectOf(found) || OPENED[found.kind] : message.text;
  const heading = el("p", el("strong", el("bdi", who)), " ", isNew && el("span.badge.unread", say("page.unread_label")), " ", timeOf(message));
  return el(`li.${message.author}`, heading, el("p.prose", { dir: "auto" }, text));
}

link.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return; // for a new tab or window
  event.preventDefault();
  const { account_id, conversation_id: id } = shown.found;
  shown = null;
  dialog.close();
  byId("menu").togglePopover(false);
  emit("open-conversation", { account_id, id });
  focusComposer();
});
byId("case-close").addEventListener("click", () => dialog.close());
// The button that opened it is redrawn once its mark is cleared.
dialog.addEventListener("close", () => {
  if (dialog.open) return;
  if (shown && !focusCase(shown.id)) focusComposer();
  shown = null;
});
on("case-wanted", showCase);
on("cases-changed", () => shown && read(shown));
