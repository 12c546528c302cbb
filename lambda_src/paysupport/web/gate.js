// The panel that stands before the app, and says why the app is not shown.

import { hangUp } from "./api.js";
import { byId, emit } from "./dom.js";

/** `offered` are the ids of the buttons to show. */
export function showGate(notice, ...offered) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  byId("app").hidden = true;
  byId("gate").hidden = false;
  byId("gate-wait").hidden = Boolean(notice) || offered.length > 0;
  byId("gate-notice").textContent = notice;
  for (const button of byId("gate").querySelectorAll("button")) button.hidden = !offered.includes(button.id);
  // An embedded chat must not take the keyboard from the page around it.
  if (notice && (window === top || document.hasFocus())) byId(offered[0])?.focus();
}

export function showApp() {
  byId("gate").hidden = true;
  byId("app").hidden = false;
}

/** For good: nothing of the person is left in the document, and only loading it again brings the app back. */
export function closeApp(notice = "", ...offered) {
  hangUp();
  emit("app-closed");
  byId("app").replaceChildren();
  showGate(notice, ...offered);
}
