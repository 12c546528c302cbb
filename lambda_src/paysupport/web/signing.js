// Signing in and out, for a page that stands alone: the chat page and the desk.

import { connect } from "./api.js";
import { beginSignIn, finishSignIn, logoutAddress, renew, revoke, takeBegunSignIn, token } from "./auth.js";
import { personOf } from "./claims.js";
import { home } from "./config.js";
import { byId, on } from "./dom.js";
import { closeApp, showApp, showGate } from "./gate.js";
import { watchSession } from "./idle.js";
import { destroyKey } from "./sealed.js";
import { endSession, joinSession, lastSessionIsOver, takeOwedLogout } from "./session.js";
import { keep, take } from "./tab.js";
import { say } from "./words.js";

const SIGNED_IN = `signed-in.${home}`; // one tab can visit both the chat and the desk
const FAREWELLS = { "signed-out": "page.signed_out", idle: "page.signed_out_when_idle" };
const REVOKE_AGAIN_MS = 5000;

/** `reply` is the query that the page was opened with. `load` must succeed before the app is shown, and `enter` gets its result. */
export async function signInThen(reply, load, enter) {
  if (reply.has("error")) return showGate(say("page.not_signed_in"), "sign-in");
  // A code that this tab is not waiting for is no fault: Back brings one, by way of the sign-in page.
  const begun = reply.has("code") && takeBegunSignIn();
  if (!begun || (lastSessionIsOver() && !begun.afresh)) return welcome();
  if (!(await finishSignIn(begun, reply).catch(() => false))) return showGate(say("page.not_signed_in"), "sign-in");

  keep(SIGNED_IN, true);
  joinSession(personOf(token()));
  const lasts = watchSession(leave);
  connect({ token: () => lasts() && token(), renew });
  byId("gate-retry").addEventListener("click", () => open(load, enter));
  open(load, enter);
}

export async function goToSignIn(afresh = lastSessionIsOver()) {
  location.assign(await beginSignIn(afresh));
}

async function welcome() {
  if (takeOwedLogout()) return location.replace(logoutAddress());
  // A reload loses the tokens. While the sign-in service remembers the person, it sends them straight back.
  if (take(SIGNED_IN) && !lastSessionIsOver()) return location.replace(await beginSignIn(false));
  const why = take("farewell");
  showGate(why ? say(FAREWELLS[why]) : "", "sign-in");
}

async function open(load, enter) {
  showGate("");
  const loaded = await load().catch((error) => error);
  if (loaded instanceof Error) return loaded.endsSession || showGate(loaded.message, "gate-retry", "gate-sign-out");
  showApp();
  enter(loaded);
}

/** It is over in this browser at once. The sign-in service is told as soon as it can be reached. */
async function leave(why) {
  endSession(why);
  closeApp();
  if (why === "signed-out") {
    await destroyKey();
    sessionStorage.clear();
  }
  take(SIGNED_IN);
  keep("farewell", why);
  while (await revoke().then(() => false, () => true)) {
    showGate(say("page.signed_out_offline"));
    await new Promise((again) => {
      setTimeout(again, REVOKE_AGAIN_MS);
      addEventListener("online", again, { once: true });
    });
  }
  location.replace(takeOwedLogout() ? logoutAddress() : home);
}

on("session-ended", (error) =>
  error.status === 401 ? showGate(say("page.session_expired"), "sign-in") : showGate(error.message, "gate-sign-out"),
);
byId("sign-in").addEventListener("click", () => goToSignIn());
for (const id of ["sign-out", "gate-sign-out", "idle-sign-out"]) byId(id).addEventListener("click", () => leave("signed-out"));
// Or Back, after signing out, could bring up a frozen copy of the signed-in page.
addEventListener("pageshow", (event) => event.persisted && location.reload());
