// A work's paper on the screen, with marks on its pages and words that can be selected.
//
//   const viewer = new Viewer();      It is an element. Give it a height. It may be moved or reused.
//   viewer.open(work, await paperOf(work));
//   await viewer.setMarks(marks);
//   await viewer.goTo({ selected, showing, page });
//   viewer.bindKeys();                In a screen's `draw`: n, p, s, / and + −.
//
// A mark has a `key`, a `tone` ("claim" or "passage"), and either a `quote` with its claim's
// `support`, or a `span` of [page, start, end].
//
// Its events are "selected", when `viewer.selection` has changed; "marked", whose `detail` is the
// key of a mark that was clicked; and "turned", when `viewer.page` has changed.
import { element, fill } from "../dom.js";
import { onKey } from "../keys.js";
import { addressOf } from "../router.js";
import { Refusal, call } from "../server.js";
import { Pages } from "./pages.js";
import { HINT_WITH_A_SELECTION, HINT_WITH_NONE, Selecting } from "./selecting.js";
import { Sheet } from "./sheet.js";
import { Toolbar } from "./toolbar.js";

const NO_PAPER = { labels: [], has_text: false, problem: "" };

export class Viewer extends HTMLElement {
  constructor() {
    super();
    this.paper = NO_PAPER;
    // Each has `spans` as well, which is empty if it is not in the paper.
    this.marks = [];
    this.finds = [];
    this.spansByQuote = new Map();
    // The mark or the find that was last brought into view.
    this.shownKey = null;

    this.toolbar = new Toolbar(this);
    this.toolbar.reset(NO_PAPER);
    this.pages = new Pages(() => this.followPlace());
    this.selecting = new Selecting(this.pages, {
      onPaint: () => this.paint(),
      onSettle: () => this.announceSelection(),
      onClick: (sheet, event) => this.followClick(sheet, event),
    });
    this.notice = element("div", { class: "viewer-notice" });
    this.instead = element("div", { class: "viewer-instead" });
    this.hint = element("p", { class: "viewer-hint" });
    this.spoken = element("p", { class: "viewer-spoken", role: "status" });
    this.pages.node.addEventListener("keydown", (event) => this.copyOn(event));
    fill(
      this,
      this.toolbar.node,
      this.notice,
      this.instead,
      this.pages.node,
      this.hint,
      this.spoken,
    );
  }

  connectedCallback() {
    this.pages.returnToPlace();
  }

  get page() {
    return this.pages.current;
  }

  // Null, or the `quote`, its `page`, that page's printed `label`, and an `address` for `goTo`.
  get selection() {
    const { range } = this.selecting;
    if (!range) return null;
    return {
      quote: this.selecting.words.textOf(range),
      page: range.page,
      label: this.paper.labels[range.page - 1],
      address: `${range.page}-${range.first}-${range.last}`,
    };
  }

  // A paper that is open already keeps its pages, its marks and its place.
  open(work, paper) {
    const isOpenAlready =
      work === this.work && JSON.stringify(paper) === JSON.stringify(this.paper);
    if (!isOpenAlready) this.lay(work, paper);
  }

  async setMarks(marks) {
    const known = this.spansByQuote;
    const unsought = marks.filter((mark) => mark.quote && !known.has(quotationOf(mark)));
    this.wantedMarks = marks;
    if (unsought.length > 0 && this.paper.has_text) {
      const places = await call("viewer/places", { work: this.work, quotations: unsought });
      for (const [index, mark] of unsought.entries()) known.set(quotationOf(mark), places[index]);
    }
    // Each paper that is laid has a map of its own, so this one has been replaced.
    if (known !== this.spansByQuote) return;
    // Other marks may have been asked for meanwhile. Whichever answer comes, those are painted.
    this.marks = this.wantedMarks.map((mark) => {
      const spans = mark.span ? [mark.span] : known.get(quotationOf(mark));
      return { ...mark, spans: spans ?? [] };
    });
    this.paint();
  }

  // Goes to the first of these that is in the paper: the `address` of an earlier selection, the
  // key of a mark, or a page. With none, the pages stay wherever the person has scrolled them.
  async goTo({ selected, showing, page }) {
    if (selected && (await this.restoreSelection(selected))) return;
    if (showing !== undefined && (await this.show(showing))) return;
    if (Number(page)) this.turnTo(Number(page));
  }

  // Brings a mark into view. Resolves to whether it is in the paper.
  async show(key) {
    this.shownKey = key;
    this.paint();
    const span = this.shownSpan();
    if (!span) return false;
    const [page, start, end] = span;
    const sheet = this.pages.sheet(page);
    await this.pages.load(page);
    const range = sheet?.words?.rangeOfSlice(start, end);
    if (!range || key !== this.shownKey || sheet !== this.pages.sheet(page)) return Boolean(range);
    this.pages.bringIntoView(page, sheet.words.all[range.first].top);
    return true;
  }

  turnTo(page) {
    if (this.paper.labels.length > 0) this.pages.turnTo(page);
  }

  clearSelection() {
    if (this.selecting.range) this.selecting.settle(null, null);
  }

  // As `clearSelection`, but with no event.
  forgetSelection() {
    this.selecting.set(null, null);
    this.showHint();
  }

  // What to show below the notice if there are no pages, such as the work's abstract.
  showInstead(content) {
    fill(this.instead, this.paper.labels.length === 0 && (content || null));
  }

  focusPages() {
    this.pages.node.focus({ preventScroll: true });
  }

  // The same words again go on to their next place, or with a negative `step` to the one before.
  async find(words, step) {
    let index = this.finds.findIndex((found) => found.key === this.shownKey) + step;
    if (words !== this.sought) {
      const spans = words.trim() ? await call("viewer/find", { work: this.work, words }) : [];
      this.sought = words;
      this.finds = spans.map((span, position) => ({
        key: `found ${position}`,
        tone: "found",
        spans: [span],
      }));
      index = Math.max(
        spans.findIndex(([page]) => page >= this.page),
        0,
      );
    }
    const total = this.finds.length;
    if (total === 0) {
      fill(this.toolbar.found, words.trim() && "Not found");
      return this.paint();
    }
    index = (index + total) % total;
    fill(this.toolbar.found, `${index + 1} of ${total}`);
    await this.show(this.finds[index].key);
  }

  bindKeys() {
    onKey("n", "Next page", () => this.turnTo(this.page + 1));
    onKey("p", "Previous page", () => this.turnTo(this.page - 1));
    onKey("/", "Find in the paper", () => this.toolbar.sought.focus());
    onKey("+", "Larger pages", () => this.toolbar.changeZoom(1));
    onKey("-", "Smaller pages", () => this.toolbar.changeZoom(-1));
    onKey("s", "Select a sentence, then adjust it with the arrows", () => this.beginSelecting());
  }

  lay(work, paper) {
    Object.assign(this, { work, paper, marks: [], finds: [], sought: "", spansByQuote: new Map() });
    this.selecting.range = null;
    this.shownKey = null;
    this.toolbar.reset(paper);
    fill(this.instead);
    const onLoad = (sheet) => this.followLoad(sheet);
    const hasPicture = paper.has_pictures;
    this.pages.setSheets(
      paper.labels.map((_, index) => new Sheet({ work, number: index + 1, hasPicture, onLoad })),
    );
    this.pages.column.style.removeProperty("--shape");
    this.pages.node.hidden = paper.labels.length === 0;
    const attach = element(
      "a",
      { href: addressOf("library", { work }) },
      "Attach its PDF in the Library",
    );
    fill(
      this.notice,
      paper.problem && element("p", {}, paper.problem, " ", this.pages.node.hidden && attach),
    );
    this.showHint();
    this.pages.returnToPlace();
  }

  followLoad(sheet) {
    if (sheet !== this.pages.sheet(sheet.number)) return;
    // Pages that are not yet loaded are taken to be like the first that was.
    const { style } = this.pages.column;
    if (!style.getPropertyValue("--shape")) style.setProperty("--shape", sheet.shape);
    this.paintSheet(sheet);
  }

  followPlace() {
    this.toolbar.showPage(this.page, this.paper.labels);
    if (this.page === this.pageAnnounced) return;
    this.pageAnnounced = this.page;
    this.dispatchEvent(new Event("turned"));
  }

  shownSpan() {
    return [...this.marks, ...this.finds].find((mark) => mark.key === this.shownKey)?.spans[0];
  }

  paint() {
    for (const sheet of this.pages.sheets) {
      if (sheet.words) this.paintSheet(sheet);
    }
  }

  paintSheet(sheet) {
    const strokes = this.strokesOn(sheet, [...this.marks, ...this.finds]);
    const { range } = this.selecting;
    if (range?.page === sheet.number) strokes.push({ range, classes: "stroke selected" });
    sheet.paint(strokes);
  }

  strokesOn(sheet, marks) {
    const strokes = [];
    for (const { key, tone = "claim", spans } of marks) {
      // All the likely passages together might cover most of a page.
      if (tone === "passage" && key !== this.shownKey) continue;
      const classes = key === this.shownKey ? `stroke ${tone} shown` : `stroke ${tone}`;
      for (const [page, start, end] of spans) {
        const range = page === sheet.number && sheet.words.rangeOfSlice(start, end);
        if (range) strokes.push({ key, range, classes });
      }
    }
    return strokes;
  }

  followClick(sheet, event) {
    this.clearSelection();
    const clicked = this.strokesOn(sheet, this.marks).findLast(({ range }) =>
      sheet.isOver(range, event),
    );
    if (!clicked) return;
    this.shownKey = clicked.key;
    this.paint();
    this.dispatchEvent(new CustomEvent("marked", { detail: clicked.key }));
  }

  // It starts at the mark that was last shown, if that is on this page. A claim's words are taken whole.
  async beginSelecting() {
    if (!this.paper.has_text) return;
    this.focusPages();
    const [page, start, end] = this.shownSpan() ?? [];
    const range = page === this.page && this.pages.sheet(page).words?.rangeOfSlice(start, end);
    const isAtAClaim = this.marks.some((mark) => mark.key === this.shownKey && mark.quote);
    if (range && isAtAClaim) return this.selecting.settle(page, range);
    await this.selecting.begin(this.page, range ? range.first : undefined);
  }

  async restoreSelection(address) {
    const [page, first, last] = address.split("-").map(Number);
    await this.pages.load(page);
    const words = this.pages.sheet(page)?.words;
    if (!words?.all[first] || !words.all[last] || first > last) return false;
    this.selecting.settle(page, { first, last });
    this.pages.bringIntoView(page, words.all[first].top);
    return true;
  }

  announceSelection() {
    this.showHint();
    fill(this.spoken, this.selection && `Selected: ${this.selection.quote}`);
    this.dispatchEvent(new Event("selected"));
  }

  showHint() {
    this.hint.hidden = !this.paper.has_text;
    fill(this.hint, this.selecting.range ? HINT_WITH_A_SELECTION : HINT_WITH_NONE);
  }

  copyOn(event) {
    const isCopy = event.key === "c" && (event.ctrlKey || event.metaKey);
    if (isCopy && this.selection) navigator.clipboard.writeText(this.selection.quote);
  }
}

customElements.define("paper-viewer", Viewer);

function quotationOf({ quote, support }) {
  return JSON.stringify([quote, support]);
}

// A folder that the person would rather not open is one more reason that there is no paper.
export async function paperOf(work) {
  try {
    return await call("viewer/paper", { work });
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    return { ...NO_PAPER, problem: refusal.message };
  }
}
