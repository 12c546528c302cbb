// Builds elements. A string child always becomes a text node, so nobody's words can become markup.

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

/** `el("p.notice", {role: "alert"}, "Text")`. The attributes are optional; empty children are left out. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** An SVG element. */
export function shape(tag, attributes, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const icon = (name) => shape("svg", { "aria-hidden": true }, shape("use", { href: `#${name}-icon` }));

export function button(label, onClick, style = "") {
  const node = el(`button.button${style}`, label);
  node.addEventListener("click", () => isBusy(node) || onClick());
  return node;
}

// Unlike `disabled`, this lets a control keep the keyboard's focus.
export const setBusy = (control, busy) => control.setAttribute("aria-disabled", busy);
export const isBusy = (control) => control.getAttribute("aria-disabled") === "true";

/** Says why something failed, with a button that tries it again. */
export const withRetry = (text, label, retry) => [text, " ", button(label, retry, ".retry")];

export function announce(text, lang = document.documentElement.lang) {
  Object.assign(byId("announcer"), { lang, textContent: text });
}

// How the page's parts tell each other of something without importing each other.
export const emit = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail }));
export const on = (name, listener) => document.addEventListener(name, (event) => listener(event.detail));
