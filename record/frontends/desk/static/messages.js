// Telling the person something, and asking them.
import { button, element, fill, successorOf } from "./dom.js";

const SECONDS_ON_SHOW = 6;
let timer;

// Shows a line at the foot of the window, which a screen reader reads out.
export function say(text) {
  show(text, "toast");
  timer = setTimeout(() => show("", "toast"), SECONDS_ON_SHOW * 1000);
}

// Like `say`, but it stays until it is dismissed or another takes its place.
export function warn(text) {
  const dismiss = button("Dismiss", () => show("", "toast"));
  show([text, dismiss], "toast warning");
}

function show(content, classes) {
  clearTimeout(timer);
  const toast = document.getElementById("toast");
  toast.className = classes;
  fill(toast, content || null);
}

// Opens a dialog over the page, and returns it. Escape closes it, and so does its `close()`.
export function dialog(title, ...content) {
  const close = button("Close", () => node.close(), { class: "quiet close" });
  const heading = element("h2", {}, title);
  const node = element("dialog", { "aria-label": title }, heading, content, close);
  const opener = document.activeElement;
  node.addEventListener("close", () => {
    node.remove();
    // The browser gives the focus back to the opener, unless a drawing has replaced that.
    if (document.activeElement === document.body) successorOf(opener)?.focus();
  });
  document.body.append(node);
  node.showModal();
  return node;
}

// Resolves to whether the person said yes.
export function confirmed(title, explanation, yesLabel) {
  const yes = button(yesLabel, () => node.close("yes"), { class: "primary" });
  const no = button("No", () => node.close());
  const answers = element("p", { class: "actions" }, yes, no);
  const node = dialog(title, element("p", {}, explanation), answers);
  return new Promise((resolve) => {
    node.addEventListener("close", () => resolve(node.returnValue === "yes"));
  });
}
