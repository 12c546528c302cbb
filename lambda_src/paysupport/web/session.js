// What all of a browser's tabs know of the session: which one it is, and when someone last did something.
// Each tab has tokens of its own, and may use them only while the session that it joined lasts.

import { home, idleMinutes } from "./config.js";

const [SESSION, ACTIVE_AT, LOGOUT_OWED] = ["session", "active-at", "logout-owed"].map((name) => `paysupport.1.${name}.${home}`);
const ENDINGS = ["signed-out", "idle"]; // one takes the place of the session's id

let joined = null;

export const noteActivity = () => localStorage.setItem(ACTIVE_AT, Date.now());
export const idleInMs = () => Number(localStorage.getItem(ACTIVE_AT)) + idleMinutes * 60_000 - Date.now();

/** If so, the sign-in service may still remember someone who has left, and must ask for the password. */
export function lastSessionIsOver() {
  const session = localStorage.getItem(SESSION);
  return session !== null && (ENDINGS.includes(session) || idleInMs() <= 0);
}

/** A session is one person's, so anyone else's sign-in ends it. */
export function joinSession(person) {
  const isTheirs = !lastSessionIsOver() && localStorage.getItem(SESSION)?.endsWith(` ${person.sub}`);
  if (!isTheirs) localStorage.setItem(SESSION, `${crypto.randomUUID()} ${person.sub}`);
  localStorage.removeItem(LOGOUT_OWED);
  joined = localStorage.getItem(SESSION);
  noteActivity();
}

/** One of the endings, or nothing while this tab's session lasts. */
export function whyEnded() {
  const session = localStorage.getItem(SESSION);
  if (session !== joined) return session === "idle" ? "idle" : "signed-out";
  return idleInMs() <= 0 ? "idle" : null;
}

/** A tab that wakes late leaves a newer session alone. */
export function endSession(why) {
  if (localStorage.getItem(SESSION) !== joined) return;
  localStorage.setItem(SESSION, why);
  localStorage.setItem(LOGOUT_OWED, "yes");
}

/** Whether the sign-in service has yet to hear that the session ended. Whoever is told so must go and tell it. */
export function takeOwedLogout() {
  const owed = localStorage.getItem(LOGOUT_OWED);
  localStorage.removeItem(LOGOUT_OWED);
  return Boolean(owed);
}
