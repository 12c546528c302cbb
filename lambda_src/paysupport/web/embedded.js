// Starts the chat inside a <paysupport-chat>. The bank's page around it owns the session, and is asked for every token.
// Only an allowed origin can be that page: the browser holds this document to its `frame-ancestors`.

import { ApiError, connect } from "./api.js";
import { enterChat, loadChat } from "./app.js";
import { personOf } from "./claims.js";
import { showNotice } from "./composer.js";
import { phone } from "./config.js";
import { byId, on } from "./dom.js";
import { closeApp, showApp } from "./gate.js";
import { inTime } from "./patience.js";
import { destroyKey } from "./sealed.js";
import { say } from "./words.js";

const TELL_OF_ACTIVITY_MS = 5000; // at most this often

let customer = null;
let toldAt = 0;

/** No message holds anything of the customer's, so it need not name the page's origin. */
const tell = (message, ...ports) => parent.postMessage(message, "*", ports);

function askHost(wish) {
  const { port1, port2 } = new MessageChannel();
  tell({ kind: "token", wish }, port2);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data))).finally(() => port1.close());
}

/** A token for anyone else, or for nobody, closes the app before it can be used. */
async function token(wish = {}) {
  const { token: given, failed } = await askHost({ refresh: false, signInAgain: false, ...wish });
  if (failed) throw new ApiError(say("page.no_token", { phone }));
  const person = given && personOf(given);
  if (!person) await forget(say("page.sign_in_elsewhere", { bank_name: document.documentElement.dataset.bankName }), "gate-retry");
  else if (customer && person.sub !== customer.sub) await forget().then(startAgain);
  customer ??= person;
  return given;
}

function forget(...gate) {
  closeApp(...gate);
  return destroyKey();
}

const startAgain = () => location.reload();

async function start() {
  tell({ kind: "started" });
  connect({ token, renew: () => token({ refresh: true }) });
  try {
    if (!(await inTime(() => token()))) return;
    const loaded = await loadChat(customer);
    showApp();
    enterChat(loaded, signInAgain);
  } catch (error) {
    closeApp(error instanceof ApiError ? error.message : say("page.no_token", { phone }), "gate-retry");
  }
}

/** With no time limit, since the customer has a password to type. */
function signInAgain() {
  token({ signInAgain: true }).then(startAgain, (error) => showNotice(error.message));
}

function noteActivity() {
  if (Date.now() - toldAt < TELL_OF_ACTIVITY_MS) return;
  toldAt = Date.now();
  tell({ kind: "activity" });
}

on("session-ended", (error) => closeApp(error.status === 401 ? say("page.session_expired") : error.message, "gate-retry"));
byId("gate-retry").addEventListener("click", startAgain);
for (const name of ["pointerdown", "keydown", "wheel"]) addEventListener(name, noteActivity, { capture: true, passive: true });
start();
