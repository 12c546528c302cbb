// The language picker. Until the customer picks, the page follows the browser and a reply follows what was typed.

import { embedded, home, language, languages } from "./config.js";
import { el } from "./dom.js";
import { say } from "./words.js";

const KEY = "paysupport.1.language";

/** Nothing if the bank has since stopped serving it, or in the bank's own page, which has no picker of ours. */
export const pickedLanguage = () => (embedded ? undefined : languages.find((served) => served === localStorage.getItem(KEY)));

/** A link such as `?language=es` counts as a pick, so that it outlasts the trip to the sign-in page. */
export function pickFromLink(query) {
  if (languages.includes(query.get("language"))) localStorage.setItem(KEY, query.get("language"));
}

/** The handler words the page, and cannot see the pick. This gives the address that tells it, if one is needed. */
export function addressInPickedLanguage(query) {
  const picked = pickedLanguage();
  if (!picked || picked === language || query.has("language")) return null;
  return `${home}?${new URLSearchParams([...query, ["language", picked]])}`;
}

export function setUpLanguagePickers() {
  for (const picker of document.querySelectorAll(".language select")) {
    picker.append(el("option", { value: "" }, say("page.automatic_language")), ...languages.map(option));
    picker.value = pickedLanguage() ?? "";
    picker.parentElement.hidden = languages.length < 2;
    picker.addEventListener("change", () => {
      localStorage.setItem(KEY, picker.value);
      location.reload();
    });
  }
}

/** Each language is named in itself. */
function option(code) {
  const name = new Intl.DisplayNames(code, { type: "language" }).of(code);
  return el("option", { value: code, lang: code }, name[0].toLocaleUpperCase(code) + name.slice(1));
}
