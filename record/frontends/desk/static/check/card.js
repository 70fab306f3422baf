// What a card says.
import { nameOfChoice } from "../choices.js";
import { count, element } from "../dom.js";
import { roleBadge } from "../paper/terms.js";
import { badges, prose } from "../prose.js";
import { addressOf } from "../router.js";

const NOUNS = {
  claim: "claim",
  bearing: "judgement",
  part: "part",
  row: "idea",
  note: "notes",
  work: "work",
  erratum: "fault in the paper",
  notice: "publisher’s notice",
  correction: "change",
  section: "section",
};

export function nounOf(thing) {
  return NOUNS[thing.kind] ?? "entry";
}

// While the card is being edited, its form shows the things themselves.
export function cardBody(card, { isEditing }) {
  if (card.kind === "broken") return brokenFile(card);
  const things = [...card.things, ...card.beside];
  // A judgement names the part that the claim is for, and so comes before it.
  const judgements = things.filter((thing) => thing.kind === "bearing");
  const others = things.filter((thing) => thing.kind !== "bearing");
  const source = card.work && element("a", { href: addressOf("read", { work: card.work }) }, card.work_name);
  const heading = element("h2", { class: `check-reason ${card.kind}` }, reasonFor(card), source);
  if (isEditing) return [heading, card.causes.map(changeShown), judgements.map(partsJudgedBy), wrongPageOf(card.things[0], card)];
  const inOrder = card.kind === "stale" ? things : [...judgements, ...others];
  return [
    heading,
    card.causes.map(changeShown),
    inOrder.map((thing) => thingShown(thing, card)),
    dependents(card),
  ];
}

function reasonFor({ kind, things: [subject] }) {
  if (kind === "failed") return "This quotation is not in the paper";
  if (kind === "stale") return "Does it still hold?";
  if (subject.changes.length > 0) return `Changed by ${subject.changes.at(-1).by}`;
  if (subject.changed_since) return `Changed since ${subject.changed_since} checked it`;
  return `Written by ${subject.by}`;
}

function thingShown(thing, card) {
  const { values, texts } = thing;
  const isInQuestion = card.things.includes(thing);
  const noun = nounOf(thing);
  const label = isInQuestion ? `The ${noun}` : `A ${noun}, for comparison`;
  const closest = thing === card.things[0] && card.closest;
  const shownAlready = isInQuestion ? ["quotation not found", "needs another look"] : [];
  const marks = thing.marks.filter((mark) => !shownAlready.includes(mark));
  const isUnderItsIdea = thing.kind === "part" && card.things[0].kind === "row";
  return [
    !isUnderItsIdea && partsJudgedBy(thing),
    element(
      "section",
      { class: isInQuestion ? "check-thing in-question" : "check-thing" },
      element("h3", { class: "panel-label" }, label, values.role && roleBadge(values.role), badges(marks)),
      values.title && element("div", { class: "check-title" }, texts.title ? prose(texts.title) : values.title),
      ["statement", "where", "text", "summary"].map((name) => texts[name] && element("div", {}, prose(texts[name]))),
      values.quote && element("blockquote", {}, closest ? differing(values.quote, closest.quote, "del") : values.quote),
      factsOf(thing),
      wrongPageOf(thing, card),
      closest && closestPassage(closest, values.quote),
      isInQuestion && [detailsList(thing.details), thing.changes.map(changeShown), proposalsOf(thing, card)],
    ),
  ];
}

function partsJudgedBy({ kind, about }) {
  if (about.length === 0) return null;
  const parts = about.length > 1 ? "Your parts" : "Your part";
  const label = element("h3", { class: "panel-label" }, kind === "part" ? "Of the idea" : parts);
  return element("section", { class: "check-part" }, label, about.map((part) => element("p", {}, prose(part))));
}

function factsOf({ values, texts }) {
  const facts = [
    values.strength && `Evidence: ${nameOfChoice("strength", values.strength).toLowerCase()}`,
    values.depth && `Read: ${nameOfChoice("depth", values.depth).toLowerCase()}`,
    values.verdict && `Verdict: ${nameOfChoice("verdict", values.verdict).toLowerCase()}`,
    texts.support && prose(texts.support),
  ];
  return element("div", { class: "judgement-line" }, facts.filter(Boolean).map((fact) => element("div", {}, fact)));
}

function wrongPageOf(thing, card) {
  const page = card.quotations.find(({ key }) => key === thing.id)?.found_instead_on;
  if (!page) return null;
  return element("p", { class: "check-alert" }, `The claim names the wrong page. These words are on page ${page}.`);
}

function closestPassage({ quote, label }, claimed) {
  return [
    element("h3", { class: "panel-label" }, `The closest words, on page ${label}`),
    element("blockquote", { class: "closest" }, differing(quote, claimed, "ins")),
  ];
}

// The text, with each word that the other lacks in an element of this tag.
function differing(text, other, tag) {
  const shared = new Set(other.split(/\s+/));
  const runs = [];
  for (const word of text.trim().split(/\s+/)) {
    const isShared = shared.has(word);
    if (runs.at(-1)?.isShared === isShared) runs.at(-1).words.push(word);
    else runs.push({ isShared, words: [word] });
  }
  return runs.map(({ isShared, words }) => [isShared ? words.join(" ") : element(tag, {}, words.join(" ")), " "]);
}

function detailsList(details) {
  if (details.length === 0) return null;
  const rows = details.map(([label, value]) => [element("dt", {}, label), element("dd", {}, prose(value))]);
  return element("dl", { class: "check-details" }, rows);
}

function changeShown({ headline, by, date, field, was, now, why }) {
  const [before, after] = [was, now].map((value) => nameOfChoice(field, value) || "nothing");
  const rows = [];
  if (was !== null) {
    rows.push(element("dt", {}, "Was"), element("dd", {}, differing(before, after, "del")));
    rows.push(element("dt", {}, "Now"), element("dd", {}, differing(after, before, "ins")));
  }
  rows.push(element("dt", {}, "Why"), element("dd", {}, prose(why)));
  const credit = element("span", { class: "meta" }, [by, date].filter(Boolean).join(", "));
  return element(
    "section",
    { class: "check-change" },
    element("p", {}, headline, " ", credit),
    element("dl", { class: "check-details" }, rows),
  );
}

function proposalsOf(thing, card) {
  return thing.proposals.map(({ by, why, despite }) => [
    despite && !card.causes.some(({ id }) => id === despite.id) && changeShown(despite),
    element("h3", { class: "panel-label" }, `${by} says that it still holds`),
    element("blockquote", {}, why),
  ]);
}

function dependents({ dependents: names, dependent_count: total }) {
  if (total === 0) return null;
  const more = total > names.length ? `, and ${total - names.length} more` : "";
  return element("p", { class: "hint" }, `Resting on it in turn: ${names.join("; ")}${more}.`);
}

function brokenFile({ path, faults, fault_count: total }) {
  const listed = faults.map(({ line, text, problem }) => [
    element("h3", { class: "panel-label" }, `Line ${line}`),
    element("p", {}, problem),
    text && element("pre", {}, text),
  ]);
  return [
    element("h2", { class: "check-reason failed" }, "This file has an error"),
    element("p", {}, element("code", {}, path)),
    listed,
    total > faults.length && element("p", {}, `And ${count(total - faults.length, "more error")}.`),
    element("p", { class: "hint" }, "Mend it in a text editor. This card goes as soon as you save it."),
  ];
}
