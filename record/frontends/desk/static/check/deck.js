// Which card is on show. The next few are here already, so an answer shows the next at once.
import { here, rememberPlace } from "../router.js";
import { call } from "../server.js";

// The keys of the cards that were answered in this tab. One that comes back was undone.
const answered = [];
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
    this.loads = 0;
    answered.length = 0;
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
    const { only, causes, position } = this;
    const wanted = [this.refused, answered.at(-1), this.wanted].filter(Boolean);
    const deck = await call("check/browse", { only, causes, position, wanted });
    if (load !== this.loads) return;

    const before = this.card;
    Object.assign(this, deck);
    const isBack = this.card !== undefined && this.card.key === answered.at(-1);
    if (isBack) answered.pop();
    const hasChanged = before && this.card && wordsOf(before) !== wordsOf(this.card);
    if (hasChanged) this.isUnseen = !isBack || Boolean(this.refused);
    this.refused = null;
    this.settleOn(this.card?.key);
  }

  // Goes on to the next card without answering this one.
  skip() {
    if (this.total < 2) return;
    answered.length = 0;
    this.position = (this.position % this.total) + 1;
    return this.advance();
  }

  back() {
    if (this.total < 2 || !this.card) return;
    answered.length = 0;
    this.wanted = this.previous;
    this.cards = [];
    this.isUnseen = false;
    return this.load();
  }

  // Shows the next card while the answer is written. If that is refused, the card comes back.
  answerAtOnce(writing) {
    const { key } = this.card;
    answered.push(key);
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
    answered.push(card.key);
    this.isUnseen = false;
    if (!isSettled || this.card?.key !== card.key) return this.load();
    this.countOff();
    return this.advance();
  }

  countOff() {
    this.counts[this.card.kind] -= 1;
    this.total -= 1;
    if (this.position > this.total) this.position = 1;
  }

  advance() {
    this.previous = this.cards.shift()?.key ?? this.previous;
    this.isUnseen = false;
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
