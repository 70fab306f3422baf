// The Check screen: one card at a time, beside its paper.
import { bindKeys, controlsFor, isWriting } from "../check/answering.js";
import { cardBody } from "../check/card.js";
import { Deck } from "../check/deck.js";
import { head, nothingLeft } from "../check/head.js";
import { Stage } from "../check/stage.js";
import { element } from "../dom.js";
import { here } from "../router.js";
import { desk } from "../server.js";

const stage = new Stage();
let deck;

// The change to the record brings the refresh that these prepare for.
desk.addEventListener("undone", () => deck?.expectOwnChange({ isUndo: true }));
desk.addEventListener("redone", () => deck?.expectOwnChange({ isUndo: false }));

export async function draw(place) {
  deck?.close();
  deck = new Deck(place, show);
  await deck.load();
  show();
  return stage.node;
}

export function shown() {
  stage.node.querySelector("form :is(input, textarea)")?.focus();
}

export function refresh() {
  return deck.load();
}

function show() {
  if (here().screen !== "check") return;
  const [card, next] = deck.cards;
  stage.present(card, next);
  bindKeys(deck, stage, show);
  stage.redrawPanel(() => [head(deck), card ? cardWithControls(card) : nothingLeft(deck)]);
}

function cardWithControls(card) {
  const changed = "This card changed just now, while it was on show. Read it again.";
  const attributes = { class: "check-card", id: "card", tabindex: 0, "aria-label": "The card" };
  return [
    deck.isUnseen && element("p", { class: "check-alert", role: "alert" }, changed),
    element("article", attributes, cardBody(card, { isEditing: isWriting(card, "edit") })),
    controlsFor(deck, stage, show),
  ];
}
