// The fields with which a card's things are edited. Each is named by its thing's id and its own name.
import { CHOICES } from "../choices.js";
import { nounOf } from "./card.js";

const FIELDS = {
  title: { label: "Its title" },
  statement: { lines: 3, required: "This cannot be empty." },
  quote: { label: "The work’s own words", lines: 3 },
  strength: { label: "How well is it supported?", narrow: true },
  support: { label: "Where in the work", narrow: true },
  where: { label: "Where in the work" },
  role: { label: "The judgement", narrow: true },
  text: { label: "Its remark", lines: 1 },
  summary: { label: "What the work does", lines: 5 },
  depth: { label: "How much was read" },
  verdict: { label: "Verdict" },
};

export function fieldsOf(card) {
  return card.things.flatMap((thing) =>
    Object.entries(thing.values).map(([name, value]) => {
      const field = { label: `The ${nounOf(thing)}`, ...FIELDS[name], name: `${thing.id} ${name}`, value };
      if (!value) delete field.required;
      if (CHOICES[name]) field.options = CHOICES[name];
      return field;
    }),
  );
}

// By thing, the new value of each field.
export function changedValues(changed) {
  const values = {};
  for (const [name, value] of Object.entries(changed)) {
    const [thing, field] = name.split(" ");
    values[thing] = { ...values[thing], [field]: value };
  }
  return values;
}

// Puts words of the paper, with their page, in place of the claim's quotation.
export function quoteInto(form, card, { quote, label }) {
  const control = (field) => form.querySelector(`[id$="${CSS.escape(`-${card.things[0].id}-${field}`)}"]`);
  control("quote").value = quote;
  // A place such as "Table 2" says more than a page does, and stays.
  const namesOnlyAPage = /^(p+\.? *[\w–-]+)?$/.test(control("support").value.trim());
  if (namesOnlyAPage) control("support").value = `p. ${label}`;
  form.dispatchEvent(new Event("input"));
}
