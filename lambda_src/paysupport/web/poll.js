// Asks again and again, less often while nothing changes, and not at all while the tab is hidden.

import { on } from "./dom.js";

const BACKOFF = 1.5;

/**
 * `check` resolves to whether it found anything new. `pace` gives `{soonestSeconds, latestSeconds}`, or nothing
 * while there is nothing to wait for. The function returned checks now, and keeps checking.
 */
export function poller(check, pace) {
  let [timer, wait, running, notBefore] = [null, 0, false, 0];

  function runIn(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(run, milliseconds);
  }

  async function run() {
    clearTimeout(timer);
    if (document.hidden || !running) return;
    if (Date.now() < notBefore) return runIn(notBefore - Date.now());
    const found = await check().catch((error) => {
      if (error.status === undefined) reportError(error); // a fault of the page's own, and not a refusal
      notBefore = Date.now() + 1000 * (error.retryAfter ?? 0);
      return false;
    });
    const limits = pace();
    if (!limits) return void (running = false);
    wait = Math.max(limits.soonestSeconds, found ? 0 : Math.min(wait * BACKOFF, limits.latestSeconds));
    runIn(wait * 1000);
  }

  document.addEventListener("visibilitychange", run);
  for (const end of ["session-ended", "app-closed"]) on(end, () => (running = false));
  return () => {
    [wait, running] = [0, true];
    return run();
  };
}
