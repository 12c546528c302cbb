// Sign-in by the authorization code flow with PKCE. Tokens live in this module's memory and nowhere else.

import { home, language, login } from "./config.js";
import { keep, take } from "./tab.js";

const { url: loginUrl, clientId, scope, tokenName } = login;

let tokens = null;
let renewal = null;

export const token = () => tokens?.[tokenName];

/** For display only: the API is what verifies the token. */
export function customer() {
  const payload = atob(token().split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
  const claims = JSON.parse(new TextDecoder().decode(Uint8Array.from(payload, (c) => c.charCodeAt(0))));
  return { sub: claims.sub, name: claims.name ?? claims.email ?? claims["cognito:username"] };
}

/** Where to send the browser to sign in. `afresh` asks for the password even of someone who is remembered. */
export async function beginSignIn({ afresh = false } = {}) {
  const [verifier, state] = [randomText(), randomText()];
  keep("sign-in", { verifier, state });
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

/** Whether the reply answers a sign-in that this tab began, and its code was good. */
export async function finishSignIn(reply) {
  const begun = take("sign-in");
  if (!begun || reply.get("state") !== begun.state || !reply.has("code")) return false;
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

export function signOut() {
  // `keepalive` lets the request outlast the page. If it fails, the token is forgotten all the same.
  if (tokens?.refresh_token) post("oauth2/revoke", { token: tokens.refresh_token }, true).catch(() => {});
  tokens = null;
  location.replace(endpoint("logout", { client_id: clientId, logout_uri: home }));
}

async function obtainTokens(grant) {
  const response = await post("oauth2/token", grant);
  if (response.status === 400) return false;
  if (!response.ok) throw new Error(`The sign-in service answered ${response.status}`);
  tokens = { ...tokens, ...(await response.json()) };
  return true;
}

function post(path, fields, keepalive = false) {
  const body = new URLSearchParams({ client_id: clientId, ...fields });
  return fetch(endpoint(path), { method: "POST", body, keepalive });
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
