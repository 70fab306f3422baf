// The answers to a card: their keys, their buttons and their forms.
import { act } from "../acts.js";
import { button, element } from "../dom.js";
import { form, hasUnsavedWords } from "../forms.js";
import { keyCap, onKey } from "../keys.js";
import { say } from "../messages.js";
import { call } from "../server.js";
import { nounOf } from "./card.js";
import { changedValues, fieldsOf, quoteInto } from "./editing.js";

// The key of the form that was asked for. One that holds unsaved words is open without that.
let openForm = null;
// By challenge, the reason that was last given. It often serves for the next card too.
const lastReasons = new Map();
let isRejecting = false;

function keyOfForm(card, name) {
  return `${name} ${card.key}`;
}

// `name` is "edit" or "because".
export function isWriting(card, name) {
  const key = keyOfForm(card, name);
  return openForm === key || hasUnsavedWords(key);
}

// Each has a `key`, a `label`, and a function to `run`.
function answersTo(deck, stage, show) {
  const { card } = deck;
  if (!card || card.kind === "broken") return [];
  const write = (name) => {
    openForm = keyOfForm(card, name);
    show();
    const field = stage.panel.querySelector("form :is(input, textarea)");
    field.focus();
    if (name === "because") field.select();
  };
  const useWords = () => {
    // For a moment the last card's paper may still be on show.
    const selection = stage.viewer.work === card.work ? stage.viewer.selection : null;
    const words = selection ?? card.closest;
    if (!words) return say("Select the right words in the paper first.");
    write("edit");
    quoteInto(stage.panel.querySelector("form"), card, words);
  };
  const isEditable = fieldsOf(card).length > 0;
  const canQuote = isEditable && card.things[0].kind === "claim" && Boolean(card.work);
  if (isWriting(card, "because")) return [];
  if (isWriting(card, "edit")) return canQuote ? [{ key: "u", label: "Quote the selected words", run: useWords }] : [];

  const acceptLabels = { failed: "Right as it is", unchecked: "Accept", stale: "It still holds" };
  const answers = [
    card.kind === "failed" && { key: "u", label: "Use those words", run: useWords },
    {
      key: "a",
      label: acceptLabels[card.kind],
      run: () => (needsAReason(card) ? write("because") : accept(deck)),
    },
    isEditable && { key: "e", label: "Edit", run: () => write("edit") },
    { key: "r", label: card.kind === "stale" ? "Drop it" : "Reject", run: () => reject(deck, card.things) },
  ];
  const judgements = card.things.slice(1).filter((thing) => thing.kind === "bearing");
  if (judgements.length === 1 && card.kind !== "stale") {
    answers.push({ key: "x", label: "Reject judgement", run: () => reject(deck, judgements) });
  }
  return answers.filter(Boolean).map((answer) => ({ ...answer, run: onceSeen(deck, answer.run, show) }));
}

function onceSeen(deck, run, show) {
  const { card } = deck;
  return () => {
    if (deck.card !== card || isRejecting) return;
    if (!deck.isUnseen) return run();
    deck.isUnseen = false;
    show();
    say("The card had just changed, so nothing was done. Answer it again.");
  };
}

function needsAReason({ kind, causes, things: [subject] }) {
  const isProposed = (cause) => subject.proposals.some(({ despite }) => despite?.id === cause.id);
  return kind === "failed" || !causes.every(isProposed);
}

export function bindKeys(deck, stage, show) {
  stage.viewer.bindKeys();
  const answers = new Map(answersTo(deck, stage, show).map((answer) => [answer.key, answer]));
  const meanings = {
    a: "Accept, or say that it still holds",
    e: "Edit",
    r: "Reject",
    x: "Reject only the judgement",
    u: "Quote the selected words, or the closest",
  };
  for (const [key, meaning] of Object.entries(meanings)) {
    // A key that is held down must not answer cards that nobody has read.
    onKey(key, meaning, (event) => event.repeat || answers.get(key)?.run());
  }
  onKey("j", "The next card", () => deck.skip());
  onKey("k", "The previous card", () => deck.back());
}

export function controlsFor(deck, stage, show) {
  const { card } = deck;
  const writing = formFor(deck, show);
  const answers = answersTo(deck, stage, show).map(({ key, label, run }, index) => {
    const isPrimary = index === 0 && !writing;
    return button([label, keyCap(key)], run, { id: `answer-${key}`, class: isPrimary && "primary" });
  });
  return element(
    "footer",
    { class: writing ? "check-answers writing" : "check-answers" },
    writing,
    element("p", { class: "actions" }, answers),
    !writing && card.kind !== "broken" && element("p", { class: "hint" }, whatRejectingDoes(card)),
  );
}

function whatRejectingDoes({ kind, things: [subject, ...companions] }) {
  const verb = kind === "stale" ? "Dropping" : "Rejecting";
  if (kind !== "stale" && subject.is_only_changed) return "Rejecting puts back what it said before.";
  let rest = "";
  if (["note", "row", "work"].includes(subject.kind)) rest = " and all within";
  else if (companions.length > 0) rest = ", and a judgement resting on it alone";
  return `${verb} takes back the ${nounOf(subject)}${rest}.`;
}

function formFor(deck, show) {
  const { card } = deck;
  const [subject] = card.things;
  const name = ["edit", "because"].find((candidate) => isWriting(card, candidate));
  if (!name) return null;
  const endings = {
    key: keyOfForm(card, name),
    basedOn: card.versions,
    cancel: () => {
      openForm = null;
      show();
    },
    done: (result) => finish(deck, card, result),
  };
  const description = name === "edit" ? editForm(card) : reasonForm(card);
  const node = form({ title: `Checking ${subject.name}`, ...description, ...endings });
  node.onkeydown = (event) => {
    if (event.key === "Escape" && !hasUnsavedWords(endings.key)) endings.cancel();
  };
  return node;
}

function editForm(card) {
  return {
    fields: fieldsOf(card),
    submit: [card.kind === "stale" ? "Save" : "Save and accept", keyCap("Ctrl+Enter")],
    call: "check/edit",
    request: (_, changed) => ({ ...whatWasShown(card), values: changedValues(changed) }),
  };
}

function reasonForm(card) {
  const cause = card.causes[0]?.id;
  const field = { name: "because", required: "Say why, in a few words." };
  if (card.kind === "failed") {
    field.label = "Why is the quotation right, though it was not found?";
    field.placeholder = "It is in a figure";
  } else {
    field.label = "Why does it still hold?";
    field.value = lastReasons.get(cause);
  }
  return {
    fields: [field],
    submit: [card.kind === "failed" ? "Accept" : "It still holds", keyCap("Enter")],
    call: "check/accept",
    request: ({ because }) => {
      lastReasons.set(cause, because);
      return { ...whatWasShown(card), because };
    },
  };
}

function whatWasShown(card, things = card.things) {
  return {
    things: things.map((thing) => thing.id),
    causes: card.causes.map((cause) => cause.id),
    proposals: things.flatMap((thing) => thing.proposals.map((proposal) => proposal.why)),
  };
}

function accept(deck) {
  const { card } = deck;
  say("Accepted. Press z to undo.");
  return deck.answerAtOnce(call("check/accept", { ...whatWasShown(card), based_on: card.versions }));
}

// This waits for the desk, which may ask why.
async function reject(deck, things) {
  const { card } = deck;
  const verb = card.kind === "stale" ? "Drop" : "Reject";
  isRejecting = true;
  try {
    await act({
      key: `reject ${things[0].id}`,
      title: `${verb} ${things[0].is_only_changed && verb === "Reject" ? "the change to " : ""}${things[0].name}`,
      submit: `${verb} it`,
      call: "check/reject",
      request: whatWasShown(card, things),
      basedOn: card.versions,
      done: (result) => finish(deck, card, things === card.things ? result : { ...result, is_settled: false }),
    });
  } finally {
    isRejecting = false;
  }
}

function finish(deck, card, result) {
  openForm = null;
  say(`${result.outcome} Press z to undo.`);
  return deck.follow(card, result);
}
