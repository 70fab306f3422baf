// Forms that are folded away until they are wanted.
import { button } from "./dom.js";
import { form, hasUnsavedWords } from "./forms.js";
import { typedDuring } from "./keys.js";
import { redraw } from "./router.js";

const openKeys = new Set();
addEventListener("hashchange", () => openKeys.clear());

export function isUnfolded(key) {
  return openKeys.has(key) || hasUnsavedWords(key);
}

export async function unfold(key) {
  openKeys.add(key);
  const typedAhead = await typedDuring(redraw());
  const node = document.querySelector(`form[data-key="${CSS.escape(key)}"]`);
  const control = node?.querySelector("input, textarea, select");
  control?.focus();
  if (!typedAhead || !control?.setRangeText) return;
  control.setRangeText(typedAhead, control.selectionStart, control.selectionEnd, "end");
  control.dispatchEvent(new Event("input", { bubbles: true }));
}

export function unfoldButton(key, label, attributes = {}) {
  return button(label, () => unfold(key), { id: openerId(key), ...attributes });
}

// The form if it is unfolded, and else null. Saving or discarding folds it again.
export function foldedForm(description) {
  const { key, done } = description;
  if (!isUnfolded(key)) return null;
  const node = form({
    ...description,
    cancel: () => fold(key),
    done: async (result) => {
      await fold(key);
      done?.(result);
    },
  });
  node.dataset.key = key;
  return node;
}

async function fold(key) {
  openKeys.delete(key);
  await redraw();
  document.getElementById(openerId(key))?.focus();
}

function openerId(key) {
  return `open-${key}`.replaceAll(/\s/g, "-");
}
