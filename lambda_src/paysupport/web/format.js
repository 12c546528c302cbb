// The little that the page spells for itself: the dates of lists and messages, and a proposal's deadline. Blocks arrive ready to show.

import { idsOf, say, spokenLanguage } from "./words.js";

const MONTHS = idsOf("short_month");

export function day(date) {
  return say("spelling.date", { month: say(MONTHS[date.getMonth()]), day: date.getDate(), year: date.getFullYear() });
}

/** A day such as "2026-03-09", which is the same day wherever the browser is. */
export const bankDay = (iso) => day(new Date(`${iso}T12:00`));

/** It names the browser's time zone, because the times in answers and the opening hours are in the bank's. */
export function time(date) {
  return date.toLocaleTimeString(spokenLanguage(), { hour: "numeric", minute: "2-digit", timeZoneName: "short" });
}

/** The day is left out if it is today. */
export const moment = (date) => dotted(date.toDateString() !== new Date().toDateString() && day(date), time(date));

export const initial = (name) => ([...name][0] ?? "").toUpperCase();

export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
