// The record's fixed words, as a researcher would say them.
import { element } from "../dom.js";

// In the order of their keys.
export const ROLES = new Map([
  ["owns", { label: "Has it", meaning: "states this idea" }],
  ["precedes", { label: "Comes close", meaning: "an earlier or partial form" }],
  ["absent", { label: "Lacks it", meaning: "I looked, and it is not there" }],
  ["contradicts", { label: "Contradicts it", meaning: "shows it to be wrong" }],
  ["supports", { label: "Supports it", meaning: "gives evidence or tools" }],
  ["related", { label: "Related", meaning: "worth knowing alongside" }],
]);

export const DEPTHS = [
  ["abstract", "Only the abstract"],
  ["skim", "I skimmed it"],
  ["partial", "Parts of it, closely"],
  ["full", "All of it"],
];

export const STRENGTHS = [
  ["ungraded", "Not graded yet"],
  ["strong", "Strong"],
  ["moderate", "Moderate"],
  ["weak", "Weak"],
  ["assertion", "Only asserted"],
];

export function roleBadge(role, { isFirst = false } = {}) {
  if (isFirst && role === "owns") return element("span", { class: "role first" }, "Has it first");
  return element("span", { class: `role ${role}` }, ROLES.get(role).label);
}

// What is offered unasked claims as little as fits: with no paper, there was nothing to skim.
export function depthField(work, value) {
  const least = work.paper === "present" ? "skim" : "abstract";
  return {
    name: "depth",
    label: "How much of it have you read?",
    options: DEPTHS,
    value: value ?? least,
  };
}
