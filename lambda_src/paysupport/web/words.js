// The page's wording. The handler sends the catalogue's messages, with the bank's overrides, by language and id.

import { language } from "./config.js";

const catalogues = JSON.parse(document.documentElement.dataset.words);
let spoken = language;

export const spokenLanguage = () => spoken;

/** Whatever `draw` says is in that language, so that the labels around a reply match it. */
export function inLanguage(wanted, draw) {
  const before = spoken;
  spoken = wanted in catalogues ? wanted : language;
  try {
    return draw();
  } finally {
    spoken = before;
  }
}

export const say = (id, values) => sayInParts(id, values).join("");

/** For a message whose values are elements. Splitting leaves the name of a value at every odd place. */
export function sayInParts(id, values = {}) {
  return catalogues[spoken][id].split(/\{([a-z_]+)\}/).map((part, place) => (place % 2 ? values[part] : part));
}

/** The ids of one topic's messages, in the order in which they were sent. */
export const idsOf = (topic) => Object.keys(catalogues[language]).filter((id) => id.startsWith(`${topic}.`));
