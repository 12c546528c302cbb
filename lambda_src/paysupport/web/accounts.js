// The customer's accounts, and the switcher.

import { get } from "./api.js";
import { byId, el, emit } from "./dom.js";
import { dotted } from "./format.js";
import { sayInParts } from "./words.js";

const switcher = byId("account");
let accounts = [];

export async function loadAccounts() {
  ({ accounts } = await get("accounts"));
  const option = ({ id, name }) => el("option", { value: id }, dotted(name, name !== id && id));
  switcher.replaceChildren(...accounts.map(option));
}

export const accountName = (id) => accounts.find((account) => account.id === id)?.name ?? id;

/** Selects that account, or else the default one, and gives its id. */
export function selectAccount(id) {
  const account = accounts.find((account) => account.id === id) ?? accounts[0];
  switcher.value = account.id;
  const welcome = sayInParts("page.welcome_account", { account_name: el("strong", account.name) });
  byId("welcome-account").replaceChildren(...welcome);
  return account.id;
}

switcher.addEventListener("change", () => emit("new-conversation", { accountId: switcher.value }));
