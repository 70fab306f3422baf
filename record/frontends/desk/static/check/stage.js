// The card's panel beside two viewers. One is hidden, and opens the next card's page meanwhile.
import { Beside } from "../paper/beside.js";
import { Viewer, paperOf } from "../viewer/viewer.js";

export class Stage extends Beside {
  constructor() {
    super("The card and its answers");
    this.spare = new Viewer();
    this.node.append(this.spare);
    this.node.classList.add("check");
    // By viewer, what it was last asked to show.
    this.opened = new Map();
  }

  // Either card may be missing.
  present(card, next) {
    const hadFocus = this.viewer.contains(document.activeElement);
    if (this.opened.get(this.spare) === pageOf(card)) {
      [this.viewer, this.spare] = [this.spare, this.viewer];
    }
    this.viewer.inert = !card?.work;
    this.spare.inert = true;
    this.node.classList.toggle("without-paper", !card?.work);
    if (hadFocus) this.viewer.focusPages();
    if (card?.key !== this.key) this.panel.querySelector(".check-card")?.scrollTo(0, 0);
    this.key = card?.key;
    this.open(this.viewer, card).then(() => card?.key === this.key && this.open(this.spare, next));
  }

  async open(viewer, card) {
    if (!card?.work || this.opened.get(viewer) === pageOf(card)) return;
    this.opened.set(viewer, pageOf(card));
    const isWanted = () => this.opened.get(viewer) === pageOf(card);
    const marks = card.quotations.map((quotation) => ({ ...quotation, tone: "claim" }));
    if (card.closest) marks.unshift({ key: "closest", tone: "passage", quote: card.closest.quote });
    viewer.forgetSelection();
    const paper = await paperOf(card.work);
    if (!isWanted()) return;
    viewer.open(card.work, paper);
    await viewer.setMarks(marks);
    if (isWanted()) await viewer.goTo({ showing: marks[0]?.key, page: card.closest?.page ?? 1 });
  }

  // The card scrolls by itself, so that its answers stay in view.
  redrawPanel(draw) {
    const scrolled = this.panel.querySelector(".check-card")?.scrollTop ?? 0;
    super.redrawPanel(draw);
    this.panel.querySelector(".check-card")?.scrollTo(0, scrolled);
  }
}

function pageOf(card) {
  return card?.work ? JSON.stringify([card.key, card.quotations, card.closest]) : null;
}
