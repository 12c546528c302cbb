// A tab's note that holds what someone typed, and so perhaps a PIN. It is stored encrypted, for its author alone.
// Scripts can use the key but not read it. Signing out destroys it, and with it the notes of every tab.

import { home } from "./config.js";
import { keep, read } from "./tab.js";

const STORE = "keys";

let key;
let writing = Promise.resolve();

/** Settles once it is stored. A browser that refuses to store it only loses the note. */
export function keepSealed(name, author, value) {
  const text = JSON.stringify(value);
  const write = async () => {
    const iv = crypto.getRandomValues(new Uint8Array(12));
    const sealed = await crypto.subtle.encrypt(cipher(iv, author), key, bytesOf(text));
    keep(name, [iv, new Uint8Array(sealed)].map(toBase64));
  };
  return (writing = writing.then(write).catch(() => {}));
}

/** Empty if there is none, or it is someone else's. Call it before `keepSealed`. */
export async function unseal(name, author) {
  try {
    key = await loadKey();
    const [iv, sealed] = read(name).map(fromBase64);
    return JSON.parse(new TextDecoder().decode(await crypto.subtle.decrypt(cipher(iv, author), key, sealed)));
  } catch {
    return {};
  }
}

export async function destroyKey() {
  key = null;
  await writing;
  await inStore((store) => store.delete(home)).catch(() => {});
}

/** Tabs that start together must agree on one, so it is looked for and added in one transaction. */
async function loadKey() {
  let found = await crypto.subtle.generateKey({ name: "AES-GCM", length: 256 }, false, ["encrypt", "decrypt"]);
  await inStore((store) => {
    store.get(home).onsuccess = ({ target }) => (target.result ? (found = target.result) : store.add(found, home));
  });
  return found;
}

function inStore(work) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("paysupport", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = Object.assign(opening.result.transaction(STORE, "readwrite"), { oncomplete: resolve, onabort: reject });
      work(transaction.objectStore(STORE));
      opening.result.close();
    };
  });
}

const cipher = (iv, author) => ({ name: "AES-GCM", iv, additionalData: bytesOf(author) });
const bytesOf = (text) => new TextEncoder().encode(text);
const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
