// <paysupport-chat>, the one script that runs in the bank's own page. It puts the chat in a frame and hands it tokens.
// The frame keeps the two apart: neither page's styles or scripts reach the other, and the chat keeps its own policy.
// The handler defines `deployment`: the allowed `origins`, and this script's `words` by language.

const home = new URL("..", document.currentScript.src);
const LONGEST_WAIT_MS = 35_000;
const JWT = /^[\w-]+\.[\w-]+\.[\w-]+$/;

const styles = new CSSStyleSheet();
styles.replaceSync(`
  :host { display: block; height: 40rem; }
  :host([hidden]) { display: none; }
  iframe { display: block; width: 100%; height: 100%; border: 0; border-radius: inherit; }
  div { padding: 1rem; }
  button { font: inherit; }
`);

const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

class PaysupportChat extends HTMLElement {
  #root = this.attachShadow({ mode: "open" });
  #getToken = null;
  #frame = null;
  #timer;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [styles];
    // The page may have set it before this script ran, and that would hide the setter.
    if (!Object.hasOwn(this, "getToken")) return;
    this.#getToken = this.getToken;
    delete this.getToken;
  }

  get getToken() {
    return this.#getToken;
  }

  /** Another function may be another customer's, so the chat starts again. */
  set getToken(given) {
    if (typeof given !== "function") throw new TypeError("<paysupport-chat>: getToken must be a function that returns a token.");
    if (given === this.#getToken) return;
    this.#getToken = given;
    this.restart();
  }

  connectedCallback() {
    addEventListener("message", this.#hear);
    this.restart();
  }

  disconnectedCallback() {
    removeEventListener("message", this.#hear);
    this.restart();
  }

  /** Clears the screen at once, and starts again for whoever `getToken` now gives. */
  restart() {
    clearTimeout(this.#timer);
    this.#root.replaceChildren();
    this.#frame = null;
    if (!this.isConnected || !this.#getToken) return;
    if (!deployment.origins.includes(location.origin)) return this.#giveUp(`${location.origin} is not one of the stack's allowed_origins.`);
    const src = new URL(`embedded?language=${this.#language}`, home);
    this.#frame = create("iframe", { src, title: this.#words.title });
    this.#root.append(this.#frame);
    const why = `${src} did not start. If this page has a Content-Security-Policy, its frame-src must allow it.`;
    this.#timer = setTimeout(() => this.#giveUp(why), LONGEST_WAIT_MS);
  }

  /** The page's, or else the browser's, or else the bank's first. */
  get #language() {
    const served = Object.keys(deployment.words);
    const wanted = [this.closest("[lang]")?.lang ?? "", ...navigator.languages].map((tag) => tag.split("-")[0].toLowerCase());
    return wanted.find((each) => served.includes(each)) ?? served[0];
  }

  get #words() {
    return deployment.words[this.#language];
  }

  #hear = ({ source, origin, data, ports }) => {
    if (!this.#frame || source !== this.#frame.contentWindow || origin !== home.origin) return;
    if (data.kind === "started") clearTimeout(this.#timer);
    if (data.kind === "activity") this.#dispatch("paysupport-activity");
    if (data.kind === "token") this.#tokenFor(data.wish).then((answer) => ports[0].postMessage(answer));
  };

  async #tokenFor(wish) {
    try {
      const token = await this.#getToken(wish);
      if (token === null || (typeof token === "string" && JWT.test(token))) return { token };
      throw new TypeError("it must give a JWT, without `Bearer`, or null if nobody is signed in");
    } catch (error) {
      this.#report(`getToken failed: ${error?.message ?? error}`);
      return { failed: true };
    }
  }

  #giveUp(why) {
    const panel = create("div", { lang: this.#language });
    const retry = create("button", { textContent: this.#words.retry, onclick: () => this.restart() });
    panel.append(create("p", { role: "alert", textContent: this.#words.unavailable }), retry);
    this.#root.replaceChildren(panel);
    this.#report(why);
  }

  /** For the bank's programmers. The customer is told in the bank's wording. */
  #report(message) {
    console.error(`<paysupport-chat>: ${message}`);
    this.#dispatch("paysupport-error", { message });
  }

  #dispatch(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
  }
}

if (!customElements.get("paysupport-chat")) customElements.define("paysupport-chat", PaysupportChat);
