// What the handler tells the page about this deployment.

const given = document.documentElement.dataset;

export const phone = given.phone;
export const dial = given.dial;
export const idleMinutes = Number(given.idleMinutes);

// Whether this is the frame of a <paysupport-chat>, on a page of the bank's own.
export const embedded = given.site === "embedded";

// Where to sign in, what to ask for there, and which of its tokens the API takes.
export const login = { url: given.loginUrl, clientId: given.clientId, scope: given.scope ?? "openid", tokenName: given.tokenName ?? "id_token" };

// The language of the page's own words, and all that the bank serves.
export const language = document.documentElement.lang;
export const languages = given.languages.split(" ");

// The page's own address, with a trailing slash, under any stage or base path.
export const home = new URL(given.root || ".", location.href).href;
