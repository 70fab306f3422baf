// Building the page. Text only ever becomes text: nothing here reads HTML.

// An attribute such as `onclick` adds a listener. One that is false, null or undefined is left out.
// Children are nodes, text, or lists of them. Those that are false, null or undefined are skipped.
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (isAbsent(value)) continue;
    if (name.startsWith("on")) {
      node.addEventListener(name.slice(2), value);
    } else {
      node.setAttribute(name, value === true ? "" : value);
    }
  }
  fill(node, children);
  return node;
}

// Replaces all that a node holds.
export function fill(node, ...children) {
  const present = children.flat(Infinity).filter((child) => !isAbsent(child));
  node.replaceChildren(...present);
}

// The element if it is still on the page, or else what a later drawing gave its id, if anything.
export function successorOf(node) {
  return node.isConnected ? node : document.getElementById(node.id);
}

// Gives the focus back to an element or its successor, and says whether there is one. If a field
// was drawn again with the same words, the same of them stay selected.
export function refocus(node) {
  const successor = successorOf(node);
  if (!successor) return false;
  successor.focus({ preventScroll: true });
  const isATextField = typeof node.selectionStart === "number";
  if (isATextField && successor.value === node.value)
    successor.setSelectionRange(node.selectionStart, node.selectionEnd, node.selectionDirection);
  return true;
}

export function button(label, onclick, attributes = {}) {
  return element("button", { type: "button", onclick, ...attributes }, label);
}

// What a screen shows when it has nothing yet: what is missing, and what to do next.
export function emptyScreen(heading, ...advice) {
  return element("section", { class: "empty" }, element("h2", {}, heading), advice);
}

// As in "1 paper" and "2,000 papers".
export function count(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

function isAbsent(value) {
  return value === false || value === null || value === undefined;
}
