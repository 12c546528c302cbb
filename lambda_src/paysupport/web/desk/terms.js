// What the handler tells the desk about the bank, and how the desk spells what the API gives as data.

export const terms = JSON.parse(document.documentElement.dataset.terms);

const DAY = { month: "short", day: "numeric", year: "numeric", timeZone: "UTC" };
const MOMENT = { ...DAY, hour: "numeric", minute: "2-digit", timeZone: terms.zone, timeZoneName: "short" };
const [days, moments] = [DAY, MOMENT].map((parts) => new Intl.DateTimeFormat("en-US", parts));

export const day = (iso) => days.format(new Date(iso));

/** In the bank's time zone, as its deadlines are. */
export const moment = (iso) => moments.format(new Date(iso));

export function money({ minor, currency }) {
  const places = terms.places[currency] ?? 2;
  const exact = { minimumFractionDigits: places, maximumFractionDigits: places };
  return new Intl.NumberFormat("en-US", { style: "currency", currency, ...exact }).format(`${minor}e-${places}`);
}

/** "not_recognised" becomes "Not recognised". */
export const inWords = (code) => code.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());

const KINDS = { handoff: "Wants a person", notice: "Unconfirmed claim", action: "Request" };
export const kindName = (kind) => KINDS[kind] ?? inWords(kind);

/** A term of an order, or an argument of a tool. */
export function plain(value) {
  if (Array.isArray(value)) return value.map(plain).join(", ");
  if (/^\d{4}-\d\d-\d\d$/.test(value) && Date.parse(value)) return day(value);
  if (value?.constructor !== Object) return String(value);
  return "minor" in value ? money(value) : Object.entries(value).map(([name, part]) => `${name} ${plain(part)}`).join(", ");
}
