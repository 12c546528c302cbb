// The HTTP API. Every failure becomes an ApiError whose message can be shown.

import { home, language, phone } from "./config.js";
import { emit } from "./dom.js";
import { inTime, TooSlow } from "./patience.js";
import { say } from "./words.js";

const NEVER = new Promise(() => {});

let credentials = null;

/** `token()` gives the one to send. `renew()` says whether there is a better one than that just refused. */
export const connect = (given) => (credentials = given);

/** From now on nothing is sent, and no answer that is on its way reaches whoever asked. */
export const hangUp = () => (credentials = null);

export class ApiError extends Error {
  constructor(message, status = 0, code = "", retryAfter = 0) {
    super(message);
    Object.assign(this, { status, code, retryAfter });
  }

  /** Whether the same request may succeed later. */
  get passing() {
    return this.status === 0 || this.status === 429 || this.status >= 500 || this.code === "turn_in_progress";
  }

  get endsSession() {
    return this.status === 401 || ["customer_disabled", "customer_not_linked", "staff_disabled"].includes(this.code);
  }
}

export const get = (path, query = {}) => call(`${path}?${new URLSearchParams(query)}`, {});

export function post(path, body = {}, headers = {}) {
  const json = { "Content-Type": "application/json", ...headers };
  return call(path, { method: "POST", body: JSON.stringify(body), headers: json });
}

async function call(path, options) {
  const outcome = await inTime((signal) => exchange(path, { ...options, signal })).catch(asApiError);
  const failed = outcome instanceof ApiError;
  if (credentials && failed && outcome.endsSession) emit("session-ended", outcome);
  if (!credentials) return NEVER;
  if (failed) throw outcome;
  return outcome;
}

async function exchange(path, options) {
  async function send() {
    const token = await credentials?.token();
    if (!credentials) return NEVER;
    const headers = { ...options.headers, "Accept-Language": language, Authorization: `Bearer ${token}` };
    return fetch(`${home}v1/${path}`, { ...options, headers });
  }

  let response = await send();
  if (response.status === 401 && (await credentials?.renew())) response = await send();
  if (response.ok) return response.json();
  // The gateway and the firewall can refuse too, and not always with a problem document.
  const { detail = say("refusal.failure", { phone }), code } = await response.json().catch(() => ({}));
  throw new ApiError(detail, response.status, code, Number(response.headers.get("Retry-After")) || 0);
}

function asApiError(error) {
  if (error instanceof ApiError) return error;
  return new ApiError(error instanceof TooSlow ? say("page.too_slow", { phone }) : say("page.offline", { phone }));
}
