// Watches for the end of the session, and warns before it ends for want of activity. Polling is not activity.

import { byId, on } from "./dom.js";
import { idleInMs, noteActivity, whyEnded } from "./session.js";

const WARNING_MS = 60_000; // WCAG 2.2.1 asks for 20 seconds at least, and a simple way to go on
const LOOK_EVERY_MS = 5000; // at the clock, since a timer stands still while the device sleeps
const ACTIVITY = ["pointerdown", "keydown", "input", "wheel", "click"]; // a screen reader may only click

/** Calls `end(why)` once. The function returned looks now, and says whether the session lasts. */
export function watchSession(end) {
  const warning = byId("idle");
  const watching = new AbortController();
  const until = { signal: watching.signal, capture: true, passive: true };

  function look() {
    if (watching.signal.aborted) return false;
    const why = whyEnded();
    if (why) end(why);
    else if (idleInMs() > WARNING_MS) warning.close();
    else if (!warning.open && !byId("app").hidden) warning.showModal();
    return !why;
  }

  /** Too late is too late: the touch that wakes a device must not revive its session. */
  function stay() {
    if (!whyEnded()) noteActivity();
    look();
  }

  const timer = setInterval(look, LOOK_EVERY_MS);
  for (const name of ["storage", "visibilitychange"]) addEventListener(name, look, until);
  for (const name of ACTIVITY) addEventListener(name, () => warning.open || stay(), until);
  warning.addEventListener("cancel", stay, until);
  byId("stay").addEventListener("click", stay, until);
  on("app-closed", () => {
    clearInterval(timer);
    watching.abort();
  });
  return look;
}
