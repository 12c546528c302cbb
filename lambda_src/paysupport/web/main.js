// Starts the chat page, which signs the customer in by itself.

import { enterChat, loadChat } from "./app.js";
import { token } from "./auth.js";
import { personOf } from "./claims.js";
import { home } from "./config.js";
import { addressInPickedLanguage, pickFromLink, setUpLanguagePickers } from "./language.js";
import { keepLink, takeLink } from "./links.js";
import { goToSignIn, signInThen } from "./signing.js";

function start() {
  const reply = new URLSearchParams(location.search);
  history.replaceState(null, "", home);
  pickFromLink(reply);
  keepLink(reply);
  const reworded = addressInPickedLanguage(reply);
  if (reworded) return location.replace(reworded);
  setUpLanguagePickers();
  signInThen(
    reply,
    () => loadChat(personOf(token())),
    (loaded) => enterChat(loaded, () => goToSignIn(true), takeLink()),
  );
}

start();
