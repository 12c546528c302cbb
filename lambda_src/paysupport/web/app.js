// The chat of a customer who is signed in. The page and the embedded chat differ only in how they get there.

import { loadAccounts } from "./accounts.js";
import { loadCases } from "./cases.js";
import { currentPlace, resume } from "./chat.js";
import { byId, on } from "./dom.js";
import { setUpHandoff } from "./handoff.js";
import { showMenu } from "./menu.js";
import { returnTo } from "./proposal.js";
import { restoreAnswers, unsentAnswers } from "./questions.js";
import { keepSealed, unseal } from "./sealed.js";
import { showCase } from "./timeline.js";
import { loadWallet } from "./wallet.js";

/** Gives the customer, and the place that this tab kept for them. */
export async function loadChat(customer) {
  const [kept] = await Promise.all([unseal("place", customer.sub), loadAccounts()]);
  return { customer, kept };
}

/** `signInAfresh` ends in a new load of the page. `link` may name a case or a conversation to open. */
export function enterChat({ customer, kept }, signInAfresh, link = {}) {
  let signingInFor; // the id of a proposal that needs a recent sign-in
  const keepPlace = () => keepSealed("place", customer.sub, { ...currentPlace(), answers: unsentAnswers(), actionId: signingInFor });

  const place = link.conversation && link.conversation !== kept.id ? { id: link.conversation, unanswered: kept.unanswered } : kept;
  restoreAnswers(place.answers);
  resume(place).then(() => place.actionId && returnTo(place.actionId));
  setUpHandoff();
  showMenu(customer.name);
  loadCases();
  loadWallet();
  if (link.case) showCase(link.case);

  // At every change, since a page that is closing has no time to seal anything.
  for (const change of ["conversation-shown", "answer-given"]) on(change, keepPlace);
  byId("message").addEventListener("input", keepPlace);
  on("fresh-sign-in-wanted", (actionId) => {
    signingInFor = actionId;
    keepPlace().then(signInAfresh);
  });
  keepPlace();
}
