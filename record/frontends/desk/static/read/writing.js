// The Read screen's forms. Each is given its `endings`: what to do when it is `done`, or on `cancel`.
import { button, element } from "../dom.js";
import { form, hasUnsavedField } from "../forms.js";
import { keyCap } from "../keys.js";
import { STRENGTHS, depthField } from "../paper/terms.js";

const STRENGTH = {
  name: "strength",
  label: "How well is it supported?",
  options: STRENGTHS,
  narrow: true,
};
const SUPPORT = {
  name: "support",
  label: "Where in the work",
  placeholder: "Table 2",
  narrow: true,
};
const QUOTE = { name: "quote", label: "The work’s own words", lines: 2 };

export function keyOfSummary(work) {
  return `summary ${work}`;
}

export function keyOfNewClaim(work) {
  return `new claim ${work}`;
}

export function keyOfClaim(claim) {
  return `claim ${claim.id}`;
}

export function summaryForm({ work, notes }, endings) {
  const own = notes.find((note) => note.is_own);
  return form({
    key: keyOfSummary(work.id),
    title: `Your summary of ${work.label || "a work"}`,
    fields: [
      {
        name: "summary",
        label: "What it does, in your words",
        lines: 5,
        value: own?.values.summary,
      },
      depthField(work, own?.values.depth),
    ],
    submit: "Save",
    call: "read/change-note",
    request: (values, changed) => ({ work: work.id, values: own ? changed : values }),
    basedOn: own?.versions,
    ...endings,
  });
}

export function newClaimForm({ work, notes }, viewer, endings) {
  const { selection } = viewer;
  const statement = {
    name: "statement",
    label: "What it claims, in your words",
    lines: 2,
    placeholder: "Left empty, the quotation stands for it",
  };
  const fields = [statement, STRENGTH];
  const key = keyOfNewClaim(work.id);
  const wasTyped = [SUPPORT, QUOTE].some((field) => hasUnsavedField(key, field.name));
  // Where there is nothing to select, the words are typed.
  if (!viewer.paper.has_text || wasTyped) fields.push(SUPPORT, QUOTE);
  if (!notes.some((note) => note.is_own))
    fields.push({ ...depthField(work), label: "How much have you read?", narrow: true });
  const node = form({
    key,
    title: `A claim of ${work.label || "a work"}`,
    fields,
    submit: ["File the claim", keyCap("Enter")],
    call: "read/add-claim",
    request: ({ depth, ...values }) => ({
      work: work.id,
      depth,
      values: { ...values, ...quotationIn(viewer) },
    }),
    ...endings,
  });
  if (!selection) return node;
  return [
    element("p", { class: "panel-label" }, `From page ${selection.label}`),
    element("blockquote", { tabindex: 0 }, selection.quote),
    node,
  ];
}

export function claimForm(claim, viewer, endings) {
  const statement = {
    name: "statement",
    label: "What it claims",
    lines: 3,
    required: "Say what it claims.",
  };
  const fields = [
    statement,
    QUOTE,
    STRENGTH,
    SUPPORT,
    { name: "basis", label: "Its evidence, and any caveats", lines: 1 },
  ];
  const node = form({
    key: keyOfClaim(claim),
    title: `The claim “${claim.name}”`,
    fields: fields.map((field) => ({ ...field, value: claim.values[field.name] })),
    submit: "Save",
    call: "read/change-claim",
    request: (_, changed) => ({ claim: claim.id, values: changed }),
    basedOn: claim.versions,
    ...endings,
  });
  const quoteSelection = () => {
    for (const [name, value] of Object.entries(quotationIn(viewer)))
      node.querySelector(`[id$="-${name}"]`).value = value;
    node.dispatchEvent(new Event("input"));
    viewer.clearSelection();
  };
  return [viewer.selection && button("Quote the selected words instead", quoteSelection), node];
}

function quotationIn({ selection }) {
  return selection ? { quote: selection.quote, support: `p. ${selection.label}` } : {};
}
