// Starts the desk, and shows what the address names: the queue, a case beside it, or the report.

import { home } from "../config.js";
import { byId, on } from "../dom.js";
import { initial } from "../format.js";
import { keepSealed, unseal } from "../sealed.js";
import { signInThen } from "../signing.js";
import { keep, take } from "../tab.js";
import { setUpCase } from "./case.js";
import { openCase } from "./current.js";
import { drafts } from "./drafts.js";
import { setUpKeys } from "./keys.js";
import { markOpen, refreshQueue, setUpQueue } from "./queue.js";
import { showReport } from "./report.js";
import { loadMe, mayActAs, me } from "./staff.js";
import { inWords } from "./terms.js";

function start() {
  const reply = new URLSearchParams(location.search);
  if (location.hash) keep("desk.link", location.hash); // it would not survive the trip to the sign-in page
  history.replaceState(null, "", home);
  signInThen(reply, async () => unseal("desk.place", (await loadMe()).id), enter);
}

function enter(place) {
  byId("my-initial").textContent = initial(me.name);
  byId("my-name").textContent = me.name;
  byId("my-role").textContent = inWords(me.role);
  byId("to-report").hidden = !mayActAs("supervisor");
  Object.assign(drafts, place.drafts);
  history.replaceState(null, "", home + (take("desk.link") ?? place.hash ?? ""));
  setUpQueue();
  setUpCase();
  setUpKeys();
  on("drafts-changed", keepPlace);
  addEventListener("hashchange", route);
  route();
}

function keepPlace() {
  keepSealed("desk.place", me.id, { hash: location.hash, drafts });
}

let shown; // "report", "case" or "queue"

async function route() {
  keepPlace();
  const wanted = location.hash.slice(1);
  const view = wanted === "report" && mayActAs("supervisor") ? "report" : /^case-/i.test(wanted) ? "case" : "queue";
  const [caseId, isReport] = [view === "case" ? wanted.toUpperCase() : "", view === "report"];
  const queueWasAway = !shown || shown === "report";
  byId("views").dataset.view = shown = view;
  byId("queue").hidden = byId("work").hidden = isReport;
  byId("report").hidden = !isReport;
  byId("no-case").hidden = Boolean(caseId);
  byId("to-queue").setAttribute("aria-current", !isReport);
  byId("to-report").setAttribute("aria-current", isReport);
  markOpen(caseId);
  if (isReport) {
    byId("report-title").focus();
    showReport();
  } else if (queueWasAway) refreshQueue();
  const focused = document.activeElement;
  await openCase(caseId);
  if (caseId && [focused, document.body].includes(document.activeElement)) byId("case-title")?.focus();
}

// A link to the case that is already open changes no address.
byId("rows").addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && byId("case-title")?.focus());
on("app-closed", () => removeEventListener("hashchange", route));
start();
