// Single keys that act, wherever the person is not typing.
import { element } from "./dom.js";

// Each key is as `event.key` spells it, and has a `label` and a function to `run`.
const frameKeys = new Map();
let screenKeys = new Map();

// A screen calls this as it draws: `onKey("a", "Accept", accept)`. It lasts until the screen is left.
export function onKey(key, label, run) {
  screenKeys.set(key, { label, run });
}

export function onKeyEverywhere(key, label, run) {
  frameKeys.set(key, { label, run });
}

export function forgetScreenKeys() {
  screenKeys = new Map();
}

// A key as it is shown on a button or in a hint.
export function keyCap(key) {
  return element("kbd", { "aria-hidden": "true" }, key);
}

export function tableOfKeys() {
  const rows = [];
  for (const [key, { label }] of new Map([...screenKeys, ...frameKeys])) {
    rows.push(element("dt", {}, element("kbd", {}, key)), element("dd", {}, label));
  }
  return element("dl", { class: "keys" }, rows);
}

// Resolves, after the job, to the characters that were typed meanwhile. Whoever asks for a form
// begins to type before it is drawn, and those letters must neither be lost nor act as keys.
export async function typedDuring(job) {
  const characters = [];
  const collect = (event) => {
    if (event.ctrlKey || event.metaKey || event.repeat || isTyping(event.target)) return;
    if (event.key === "Backspace") characters.pop();
    if ([...event.key].length > 1) return;
    event.preventDefault();
    characters.push(event.key);
  };
  addEventListener("keydown", collect, { capture: true });
  try {
    await job;
  } finally {
    removeEventListener("keydown", collect, { capture: true });
  }
  return characters.join("");
}

function isTyping(target) {
  return target.matches("textarea, select, input:not([type=checkbox], [type=radio], [type=file])");
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (document.querySelector("dialog[open]")) return;
  if (isTyping(event.target)) {
    // Escape leaves the field, so that the keys act again.
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const pressesAControl = ["Enter", " "].includes(event.key);
  if (pressesAControl && event.target.matches("a, button, summary, input")) return;
  const binding = screenKeys.get(event.key) ?? frameKeys.get(event.key);
  if (!binding) return;
  event.preventDefault();
  binding.run(event);
});
