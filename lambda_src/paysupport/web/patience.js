// How long the page waits for an answer from anyone.

const LONGEST_WAIT_MS = 35_000; // API Gateway gives up after 29 seconds, so an answer that is coming has come by then

export class TooSlow extends Error {}

/** Rejects with TooSlow unless `work` settles in time. `work` is given a signal, which then aborts. */
export function inTime(work) {
  const control = new AbortController();
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new TooSlow());
      control.abort();
    }, LONGEST_WAIT_MS);
    work(control.signal).then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
