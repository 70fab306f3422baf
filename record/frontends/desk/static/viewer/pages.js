// The column of pages that scrolls. It loads those in view and the next, and keeps the reader's place.
import { element, fill } from "../dom.js";

// Pages that only fly past are not loaded.
const MILLISECONDS_AT_REST = 60;
// What is brought into view stands this share of the way down the window.
const READING_LINE = 0.3;

export class Pages {
  // `onTurn` is called whenever the place may have changed.
  constructor(onTurn) {
    this.onTurn = onTurn;
    this.sheets = [];
    this.column = element("div", { class: "viewer-column" });
    const attributes = {
      class: "viewer-pages",
      tabindex: 0,
      role: "region",
      "aria-label": "The paper’s pages",
    };
    this.node = element("div", { ...attributes, onscroll: () => this.followScroll() }, this.column);
    new ResizeObserver(() => this.returnToPlace()).observe(this.column);
  }

  setSheets(sheets) {
    this.sheets = sheets;
    // The point of a page, as a `share` of its height, that stands at this `depth` in the window.
    this.place = { page: 1, share: 0, depth: 0 };
    fill(
      this.column,
      sheets.map((sheet) => sheet.node),
    );
  }

  sheet(number) {
    return this.sheets[number - 1];
  }

  // The page that is being read.
  get current() {
    return this.place.page;
  }

  // A viewer that is not yet on the page will have about half the window.
  load(number) {
    return this.sheet(number)?.load(this.column.clientWidth || innerWidth / 2);
  }

  turnTo(number) {
    this.place = { page: Math.min(Math.max(number, 1), this.sheets.length), share: 0, depth: 0 };
    this.returnToPlace();
  }

  // A page that is wider than the window loses its margins first.
  zoomTo(zoom) {
    this.column.style.width = `${zoom * 100}%`;
    this.node.scrollLeft = (this.node.scrollWidth - this.node.clientWidth) / 2;
  }

  // `share` is how far down the page the point is.
  bringIntoView(page, share) {
    this.place = { page, share, depth: READING_LINE };
    this.returnToPlace();
  }

  // The shares of a page's height that are at the top and the bottom of the window.
  partInView(number) {
    const { offsetTop, offsetHeight } = this.sheet(number).node;
    const top = this.node.scrollTop - offsetTop;
    return { top: top / offsetHeight, bottom: (top + this.node.clientHeight) / offsetHeight };
  }

  // Pages change height as they load, and an element that is moved forgets how far it was scrolled.
  // Call it only then: it undoes any scrolling that the browser has not yet reported.
  returnToPlace() {
    if (this.sheets.length === 0) return;
    const { page, share, depth } = this.place;
    const { offsetTop, offsetHeight } = this.sheet(page).node;
    this.node.scrollTop = offsetTop + share * offsetHeight - depth * this.node.clientHeight;
    this.scrolledTo = this.node.scrollTop;
    this.loadWhatIsInView();
    this.onTurn();
  }

  followScroll() {
    if (this.sheets.length === 0 || this.node.scrollTop === this.scrolledTo) return;
    this.scrolledTo = null;
    const line = this.node.scrollTop + READING_LINE * this.node.clientHeight;
    const { number, node } = this.sheetAt(line);
    this.place = {
      page: number,
      share: (line - node.offsetTop) / node.offsetHeight,
      depth: READING_LINE,
    };
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.loadWhatIsInView(), MILLISECONDS_AT_REST);
    this.onTurn();
  }

  sheetAt(height) {
    return this.sheets.findLast((sheet) => sheet.node.offsetTop <= height) ?? this.sheets[0];
  }

  async loadWhatIsInView() {
    await this.load(this.current);
    const { scrollTop, clientHeight } = this.node;
    if (this.sheets.length === 0 || !clientHeight) return;
    const first = this.sheetAt(scrollTop).number;
    const last = this.sheetAt(scrollTop + clientHeight).number;
    for (let number = first; number <= last + 1; number += 1) this.load(number);
  }
}
