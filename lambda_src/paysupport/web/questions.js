// A proposal's optional questions. The page checks no answer: the bank does, and says what is wrong with one.

import { el, emit, on } from "./dom.js";
import { say } from "./words.js";

const LONGEST_ANSWER = 500; // as the API has it

/** By action, then by question. They are kept apart from the fields, which are drawn afresh with a conversation. */
const given = {};
let groups = 0;

export const unsentAnswers = () => given;
export const restoreAnswers = (answers) => Object.assign(given, answers);

export function forgetAnswers({ id }) {
  if (!given[id]) return;
  delete given[id];
  emit("answer-given");
}

/** The body of a confirm request. */
export function answersTo({ id }) {
  const filled = Object.entries(given[id] ?? {}).filter(([, text]) => text.trim());
  return filled.length ? { answers: Object.fromEntries(filled) } : {};
}

export function questionsOf({ id, questions = [] }) {
  if (!questions.length) return null;
  const fields = questions.map((question) => {
    const answer = {
      give(text) {
        (given[id] ??= {})[question.name] = text;
        emit("answer-given");
      },
      watch(show) {
        const update = () => show(given[id]?.[question.name] ?? "");
        update();
        on("answer-given", update);
      },
    };
    return (question.kind === "yes_no" ? yesOrNo : textField)(question, answer);
  });
  return el("fieldset.questions", el("legend", say("page.optional_questions")), fields);
}

/** "Skip" is a choice of its own, since a radio button cannot be unpressed. */
function yesOrNo({ label }, answer) {
  const name = `question-${++groups}`;
  const option = ([value, words]) => {
    const input = el("input", { type: "radio", name, value });
    input.addEventListener("change", () => answer.give(value));
    answer.watch((text) => (input.checked = text === value));
    return el("label", input, words);
  };
  const options = [["yes", say("page.yes")], ["no", say("page.no")], ["", say("page.skip")]];
  return el("fieldset", el("legend", label), el("div.options", options.map(option)));
}

function textField({ label, kind }, answer) {
  const input =
    kind === "amount"
      ? el("input", { inputmode: "decimal", maxlength: LONGEST_ANSWER, autocomplete: "off" })
      : el("textarea", { rows: 2, maxlength: LONGEST_ANSWER, autocomplete: "off", dir: "auto" });
  input.addEventListener("input", () => answer.give(input.value));
  answer.watch((text) => input.value === text || (input.value = text));
  return el("label.field", label, input);
}
