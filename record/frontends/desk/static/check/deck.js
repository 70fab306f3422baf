// Which card is on show. The next few are here already, so an answer shows the next at once.
import { here, rememberPlace } from "../router.js";
import { call } from "../server.js";

// The writes of answers that the person has been told are done.
const unfinishedWrites = new Set();

// One of them may still be waiting to be sent, so the browser asks before the page is left.
addEventListener("beforeunload", (event) => {
  if (unfinishedWrites.size > 0) event.preventDefault();
});

export class Deck {
  // `onChange` is called whenever there is something else to show.
  constructor(place, onChange) {
    this.onChange = onChange;
    this.only = place.only ?? "";
    this.causes = place.cause?.split(",") ?? [];
    this.wanted = place.card ?? "";
    this.position = 1;
    this.cards = [];
    // The card changed under the person's eyes, so a key that was on its way must not answer it.
    this.isUnseen = false;
    // The key of a card whose answer could not be written.
    this.refused = null;
    // Null, or what the person has done that the next load will show.
    this.ownChange = null;
    this.loads = 0;
  }

  get card() {
    return this.cards[0];
  }

  close() {
    this.loads += 1;
    this.onChange = () => {};
  }

  async load() {
    const load = ++this.loads;
    await Promise.allSettled(unfinishedWrites);
    if (load !== this.loads) return;
    const { only, causes, position, ownChange } = this;
    const wanted = [this.refused, this.wanted].filter(Boolean);
    const request = { only, causes, position, wanted, is_after_undo: ownChange?.isUndo };
    const deck = await call("check/browse", request);
    if (load !== this.loads) return;

    const before = this.card;
    Object.assign(this, deck);
    const hasChanged = before && this.card && wordsOf(before) !== wordsOf(this.card);
    if (ownChange && !this.refused) this.isUnseen = false;
    else if (hasChanged) this.isUnseen = true;
    this.refused = null;
    // One that came during this load is for the next.
    if (this.ownChange === ownChange) this.ownChange = null;
    this.settleOn(this.card?.key);
  }

  // What the person did themselves is no surprise to them.
  expectOwnChange({ isUndo }) {
    this.ownChange = { isUndo };
  }

  // Goes on to the next card without answering this one.
  skip() {
    if (this.total < 2) return;
    this.position = (this.position % this.total) + 1;
    return this.advance();
  }

  // While the last step's card is on its way, the key of the one before it is not known.
  back() {
    if (this.total < 2) return;
    this.position = this.position > 1 ? this.position - 1 : this.total;
    this.wanted = this.card ? this.previous : "";
    this.cards = [];
    this.isUnseen = false;
    this.ownChange = null;
    return this.load();
  }

  // Shows the next card while the answer is written. If that is refused, the card comes back.
  answerAtOnce(writing) {
    const { key } = this.card;
    const ending = writing.catch(() => (this.refused = key));
    unfinishedWrites.add(ending);
    ending.then(() => unfinishedWrites.delete(ending));
    this.countOff();
    this.advance();
    return writing;
  }

  // After an answer that has been written. The card itself may still be waiting.
  follow(card, { causes, is_settled: isSettled }) {
    // What the answer has made stale in its turn is gone through as well.
    if (this.causes.length > 0) this.causes.push(...causes);
    this.isUnseen = false;
    const isOnShow = this.card?.key === card.key;
    if (isSettled && isOnShow) {
      this.countOff();
      return this.advance();
    }
    if (isOnShow) this.expectOwnChange({ isUndo: false });
    return this.load();
  }

  countOff() {
    this.counts[this.card.kind] -= 1;
    this.total -= 1;
    if (this.position > this.total) this.position = 1;
  }

  advance() {
    this.previous = this.cards.shift()?.key ?? "";
    this.isUnseen = false;
    this.ownChange = null;
    this.settleOn(this.card?.key);
    return this.load();
  }

  settleOn(key) {
    this.wanted = key ?? "";
    if (here().screen === "check") {
      rememberPlace({ only: this.only, cause: this.causes.join(","), card: this.wanted });
    }
    this.onChange();
  }
}

// All that an answer to the card would vouch for.
function wordsOf({ key, versions, things }) {
  return JSON.stringify([key, versions, things.map((thing) => thing.proposals.length)]);
}
