// What has been typed and not sent, by case and step. It outlives a reload, but not the tab or signing out.

import { emit } from "../dom.js";

const telling = (change) => (...given) => {
  const done = change(...given);
  emit("drafts-changed");
  return done;
};

export const drafts = new Proxy({}, { set: telling((all, name, text) => Reflect.set(all, name, text)), deleteProperty: telling(Reflect.deleteProperty) });
