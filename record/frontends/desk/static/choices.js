// The plain names of the words that some fields are limited to.
import { VERDICTS } from "./ideas/verdicts.js";
import { DEPTHS, ROLES, STRENGTHS } from "./paper/terms.js";

// For each field that holds one of a few fixed words, those words with their plain names.
export const CHOICES = {
  strength: STRENGTHS,
  depth: DEPTHS,
  role: [...ROLES].map(([role, { label }]) => [role, label]),
  verdict: Object.entries(VERDICTS).map(([verdict, [label]]) => [verdict, label]),
};

// Any other field's value is given as it is.
export function nameOfChoice(field, value) {
  return new Map(CHOICES[field]).get(value) ?? value;
}
