// Sign-in by the authorization code flow with PKCE. Tokens live in this module's memory and nowhere else.

import { home, language, login } from "./config.js";
import { inTime } from "./patience.js";
import { keep, take } from "./tab.js";

const { url: loginUrl, clientId, scope, tokenName } = login;

let tokens = null;
let renewal = null;

export const token = () => tokens?.[tokenName];

/** Where to send the browser to sign in. `afresh` asks for the password even of someone who is remembered. */
export async function beginSignIn(afresh) {
  const [verifier, state] = [randomText(), randomText()];
  keep("sign-in", { verifier, state, afresh });
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
  return endpoint("oauth2/authorize", {
    response_type: "code",
    client_id: clientId,
    redirect_uri: home,
    scope,
    lang: language,
    state,
    code_challenge: base64url(new Uint8Array(digest)),
    code_challenge_method: "S256",
    ...(afresh && { prompt: "login" }),
  });
}

/** The sign-in that this tab is waiting for, if any. It is given once. */
export const takeBegunSignIn = () => take("sign-in");

/** Whether the reply answers that sign-in, and its code was good. */
export async function finishSignIn(begun, reply) {
  if (reply.get("state") !== begun.state || !reply.has("code")) return false;
  const proof = { code: reply.get("code"), code_verifier: begun.verifier, redirect_uri: home };
  return obtainTokens({ grant_type: "authorization_code", ...proof });
}

/** Requests that fail together share one renewal, since a rotating refresh token works only once. */
export async function renew() {
  if (!tokens?.refresh_token) return false;
  renewal ??= obtainTokens({ grant_type: "refresh_token", refresh_token: tokens.refresh_token }).finally(() => {
    renewal = null;
  });
  return renewal;
}

/** Forgets the tokens once the sign-in service has heard. Throws until then. */
export async function revoke() {
  await renewal?.catch(() => {});
  if (tokens?.refresh_token) await inTime((signal) => post("oauth2/revoke", { token: tokens.refresh_token }, signal));
  tokens = null;
}

/** Where to send the browser, so that the sign-in service forgets who it was. */
export const logoutAddress = () => endpoint("logout", { client_id: clientId, logout_uri: home });

function obtainTokens(grant) {
  return inTime(async (signal) => {
    const response = await post("oauth2/token", grant, signal);
    if (response.ok) tokens = { ...tokens, ...(await response.json()) };
    return response.ok;
  });
}

/** Throws if the same request may succeed later. `keepalive` lets it outlast the page. */
async function post(path, fields, signal) {
  const body = new URLSearchParams({ client_id: clientId, ...fields });
  const response = await fetch(endpoint(path), { method: "POST", body, signal, keepalive: true });
  if (response.status === 429 || response.status >= 500) throw new Error(`The sign-in service answered ${response.status}`);
  return response;
}

function endpoint(path, query = {}) {
  const url = new URL(`${loginUrl}/${path}`, home);
  url.search = new URLSearchParams(query);
  return url;
}

const randomText = () => base64url(crypto.getRandomValues(new Uint8Array(32)));

function base64url(bytes) {
  return btoa(String.fromCharCode(...bytes)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
