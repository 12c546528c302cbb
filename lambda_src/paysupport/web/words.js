// The page's wording. The handler sends the catalogue's messages, with the bank's overrides, by their ids.

const templates = JSON.parse(document.documentElement.dataset.words);

export const say = (id, values) => sayInParts(id, values).join("");

/** For a message whose values are elements. Splitting leaves the name of a value at every odd place. */
export function sayInParts(id, values = {}) {
  return templates[id].split(/\{([a-z_]+)\}/).map((part, place) => (place % 2 ? values[part] : part));
}

/** The ids of one topic's messages, in the order in which they were sent. */
export const idsOf = (topic) => Object.keys(templates).filter((id) => id.startsWith(`${topic}.`));
