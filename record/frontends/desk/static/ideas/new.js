// Writing a new idea.
import { element } from "../dom.js";
import { foldedForm } from "../folds.js";
import { form } from "../forms.js";
import { go } from "../router.js";

export const NEW_IDEA = "new idea";
export const TITLE = {
  name: "title",
  label: "A short name",
  placeholder: "Moss as a roof sponge",
  required: "Give the idea a name.",
};
export const STATEMENT = { name: "statement", label: "The idea in your own words", lines: 3 };
const PARTS = {
  name: "parts",
  label: "Its parts, one to a line",
  lines: 4,
  placeholder: "Moss cushions store rain water.\nThey are ready again within a day.",
  hint: "Each part says one thing. You can add more later.",
};

const description = {
  key: NEW_IDEA,
  title: "A new idea",
  fields: [TITLE, STATEMENT, PARTS],
  submit: "Add the idea",
  call: "ideas/add",
  done: (row) => go("ideas", { row }),
};

export function firstIdeaForm() {
  const node = form(description);
  node.querySelector("input").dataset.focus = "";
  return node;
}

export function newIdeaForm() {
  return [element("h2", { class: "thing-title" }, "A new idea"), foldedForm(description)];
}
