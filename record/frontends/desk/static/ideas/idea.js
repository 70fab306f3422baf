// One idea in full: its words, its parts with their answers, and what can be done to each.
import { act } from "../acts.js";
import { button, element } from "../dom.js";
import { foldedForm, unfold, unfoldButton } from "../folds.js";
import { form } from "../forms.js";
import { keyCap, onKey } from "../keys.js";
import { say } from "../messages.js";
import { badges, prose, sentence, textOf } from "../prose.js";
import { addressOf, go } from "../router.js";
import { evidenceOf } from "./evidence.js";
import { STATEMENT, TITLE } from "./new.js";
import { stateBadge } from "./states.js";
import { verdictButton } from "./verdicts.js";

const LOCATION = { name: "location", label: "Where it is in your manuscript" };
const PART = {
  name: "statement",
  label: "The part",
  lines: 2,
  required: "A part needs some words.",
};

export function ideaInFull(idea, hasWorks) {
  const title = `“${textOf(idea.title)}”`;
  onKey("e", "Edit the idea", () => unfold(editKey(idea)));
  onKey("p", "Add a part", () => document.querySelector(".add-part textarea")?.focus());
  onKey("c", "Compare it with your papers", () => go("compare", { row: idea.id }));
  return [
    editForm(idea, title, [TITLE, STATEMENT, LOCATION]) ?? heading(idea),
    summary(idea, hasWorks),
    element("h3", { class: "subhead" }, "Parts"),
    idea.parts.length > 0 &&
      element(
        "ol",
        { class: "parts" },
        idea.parts.map((part) => partOf(part, title)),
      ),
    !idea.is_dropped && addPartForm(idea, title),
  ];
}

function heading(idea) {
  const actions = element(
    "p",
    { class: "actions" },
    verdictButton(idea, "the idea"),
    unfoldButton(editKey(idea), "Edit", { class: "quiet", "aria-label": "Edit the idea" }),
    dropButton(idea, "the idea"),
  );
  return [
    element("h2", { class: "thing-title" }, prose(idea.title), badges(idea.marks)),
    element("div", { class: "text" }, prose(idea.statement)),
    idea.values.location &&
      element("p", { class: "meta" }, `In your manuscript: ${idea.values.location}`),
    !idea.is_dropped && actions,
  ].filter(Boolean);
}

function summary(idea, hasWorks) {
  const warnings = idea.warnings.map((warning) =>
    element("p", { class: "warning" }, sentence(warning)),
  );
  const next = hasWorks
    ? element(
        "a",
        { class: "button", href: addressOf("compare", { row: idea.id }) },
        "Compare with your papers",
        keyCap("c"),
      )
    : element(
        "a",
        { class: "button", href: addressOf("library") },
        "Add papers to compare it with",
      );
  return element(
    "div",
    { class: "idea-summary" },
    element("p", {}, sentence(idea.conclusion)),
    idea.answered && !idea.is_dropped && [answerOf(idea.answered), evidenceOf(idea.answered.evidence)],
    warnings,
    !idea.is_dropped && element("p", { class: "actions" }, next),
  );
}

function answerOf({ state, answer }) {
  // The badge of these two says all that their first sentence does.
  const onlyRepeatsTheBadge = ["not-compared", "withdrawn"].includes(state) && answer.length <= 2;
  return element(
    "p",
    { class: "part-answer" },
    stateBadge(state),
    " ",
    !onlyRepeatsTheBadge && sentence(answer),
  );
}

function partOf(part, ideaTitle) {
  const name = `part ${part.number}`;
  const isDropped = part.answered.state === "withdrawn";
  const actions = element(
    "p",
    { class: "actions" },
    verdictButton(part, name),
    unfoldButton(editKey(part), "Edit", { class: "quiet", "aria-label": `Edit ${name}` }),
    dropButton(part, name),
  );
  const shown = [
    element("div", { class: "text" }, prose(part.statement)),
    element("div", { class: "part-standing" }, answerOf(part.answered), badges(part.marks)),
    !isDropped && [evidenceOf(part.answered.evidence), actions],
  ];
  const editing = editForm(part, `${name} of ${ideaTitle}`, [PART]);
  return element("li", { value: part.number, class: isDropped && "gone" }, editing ?? shown);
}

function editKey(thing) {
  return `edit ${thing.id}`;
}

function editForm(thing, name, fields) {
  return foldedForm({
    key: editKey(thing),
    title: `Changes to ${name}`,
    fields: fields.map((field) => ({ ...field, value: thing.values[field.name] })),
    submit: "Save",
    call: "ideas/change",
    request: (values, changed) => ({ id: thing.id, values: changed }),
    basedOn: thing.versions,
  });
}

function dropButton(thing, name) {
  const drop = () =>
    act({
      key: `drop ${thing.id}`,
      title: `Drop ${name}`,
      submit: "Drop it",
      call: "ideas/drop",
      request: { id: thing.id },
      basedOn: thing.versions,
      done: () => say("Dropped. Undo brings it back."),
    });
  return button("Drop", drop, {
    class: "quiet",
    id: `drop-${thing.id}`,
    "aria-label": `Drop ${name}`,
  });
}

function addPartForm(idea, title) {
  const hasParts = idea.parts.length > 0;
  const field = {
    name: "parts",
    label: hasParts ? "Another part" : "Split it into parts, one to a line",
    lines: hasParts ? 1 : 3,
    required: "Write the part first.",
    hint:
      !hasParts &&
      "A paper seldom has a whole idea. Each part says one thing that a paper could have or lack.",
  };
  const adding = form({
    key: `parts ${idea.id}`,
    title: `More parts of ${title}`,
    fields: [field],
    submit: "Add",
    call: "ideas/add-parts",
    request: ({ parts }) => ({ row: idea.id, parts }),
  });
  return element("div", { class: "add-part" }, adding);
}
