// Showing what the desk has worded or typeset: prose, sentences and marks.
import { element } from "./dom.js";
import { addressOf } from "./router.js";

const MATHML = "http://www.w3.org/1998/Math/MathML";
const HTML = "http://www.w3.org/1999/xhtml";
// The marks that are a cause for alarm. Any other is a warning.
const GRAVE_MARKS = ["retracted", "withdrawn", "disputed", "quotation not found"];

// The nodes for a tree from service/desk/prose.py.
export function prose(tree, namespace = HTML) {
  return tree.map((member) => (typeof member === "string" ? member : nodeOf(member, namespace)));
}

// The words of such a tree, for a label.
export function textOf(tree) {
  return tree
    .map((member) => (typeof member === "string" ? member : textOf(member.children)))
    .join("");
}

function nodeOf({ tag, attributes, children }, outerNamespace) {
  const namespace = tag === "math" ? MATHML : outerNamespace;
  const node = document.createElementNS(namespace, tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") {
      node.style.cssText = value;
    } else {
      node.setAttribute(name, value);
    }
  }
  if (tag === "a") node.target = "_blank";
  node.append(...prose(children, namespace));
  return node;
}

// The nodes for `wording.phrases_of`. Each work is a link.
export function sentence(phrases) {
  return phrases.map(({ text, work, marks }) => {
    if (!work) return text;
    return [element("a", { href: addressOf("library", { work }) }, text), badges(marks)];
  });
}

export function badges(marks) {
  return marks.map((mark) => {
    const colour = GRAVE_MARKS.includes(mark) ? "retracted" : "stale";
    return [" ", element("span", { class: `mark ${colour}` }, mark)];
  });
}
