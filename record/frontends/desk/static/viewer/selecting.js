// Selecting words of a page, by mouse or by keyboard.
//
// The browser's own selection would follow the order of elements and could split a word. This one
// is always a run of the reader's words, and so is a quotation that will be found.

// The pointer must move this many pixels for a press to be a drag.
const LEAST_DRAG = 4;

export const HINT_WITH_A_SELECTION =
  "↑ ↓ another sentence · Shift+↓ more · ← → its start · Shift+← → its end · Esc";
export const HINT_WITH_NONE =
  "Drag over words to select them, double-click a sentence, or press s.";

export class Selecting {
  // `onPaint` is called at each change, `onSettle` once the person has made a selection or cleared
  // it, and `onClick` with the sheet and the event of a press that selected nothing.
  constructor(pages, { onPaint, onSettle, onClick }) {
    Object.assign(this, { pages, onPaint, onSettle, onClick });
    // It has a `page`, and the `first` and `last` of its words.
    this.range = null;
    pages.column.addEventListener("pointerdown", (event) => this.press(event));
    pages.column.addEventListener("dblclick", (event) => this.selectSentenceAt(event));
    pages.node.addEventListener("keydown", (event) => this.followKey(event));
  }

  get words() {
    return this.pages.sheet(this.range.page).words;
  }

  set(page, range) {
    this.range = range ? { page, ...this.pages.sheet(page).words.withWholeWords(range) } : null;
    this.onPaint();
  }

  settle(page, range) {
    this.set(page, range);
    this.onSettle();
  }

  sheetOf(event) {
    const sheet = this.pages.sheet(Number(event.target.closest(".sheet")?.dataset.page));
    return sheet?.words && !sheet.words.isEmpty ? sheet : null;
  }

  press(pressed) {
    const sheet = this.sheetOf(pressed);
    if (!sheet || pressed.button !== 0) return;
    const extendsIt = pressed.shiftKey && this.range?.page === sheet.number;
    const anchor = extendsIt ? this.range.first : sheet.wordNear(pressed);
    let isDrag = extendsIt;

    const follow = (event) => {
      isDrag ||=
        Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) >= LEAST_DRAG;
      if (!isDrag) return;
      const reached = sheet.wordNear(event);
      this.set(sheet.number, { first: Math.min(anchor, reached), last: Math.max(anchor, reached) });
    };
    const release = (event) => {
      listening.abort();
      follow(event);
      if (isDrag) this.onSettle();
      else this.onClick(sheet, event);
    };
    const listening = new AbortController();
    const options = { signal: listening.signal };
    addEventListener("pointermove", follow, options);
    addEventListener("pointerup", release, options);
    addEventListener("pointercancel", () => listening.abort(), options);
  }

  selectSentenceAt(event) {
    const sheet = this.sheetOf(event);
    if (sheet) this.settle(sheet.number, sheet.words.sentenceAround(sheet.wordNear(event)));
  }

  // Selects the first sentence that starts in view, or the one around a given word.
  async begin(page, index) {
    await this.pages.load(page);
    const { words } = this.pages.sheet(page);
    if (!words || words.isEmpty) return;
    const { top } = this.pages.partInView(page);
    const firstInView = Math.max(
      words.all.findIndex((word) => word.top >= top),
      0,
    );
    this.settle(page, words.sentenceAround(index ?? firstInView));
    this.keepInView(this.range.first);
  }

  async followKey(event) {
    if (!this.range || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!event.key.startsWith("Arrow") && event.key !== "Escape") return;
    event.preventDefault();
    const { page, first, last } = this.range;
    if (event.key === "Escape") return this.settle(page, null);
    if (event.shiftKey) {
      this.settle(page, { first, last: Math.max(first, this.endAfter(event.key)) });
      return this.keepInView(this.range.last);
    }
    if (event.key === "ArrowDown" && last === this.words.last) return this.crossTo(page + 1);
    if (event.key === "ArrowUp" && first === 0) return this.crossTo(page - 1);
    this.settle(page, this.rangeAfter(event.key));
    this.keepInView(this.range.first);
  }

  endAfter(key) {
    const { words } = this;
    const { first, last } = this.range;
    const next = Math.min(last + 1, words.last);
    if (key === "ArrowRight") return next;
    if (key === "ArrowLeft") return words.withWholeWords({ first: last, last }).first - 1;
    if (key === "ArrowDown") return words.sentenceAround(next).last;
    const startOfLastSentence = words.sentenceAround(last).first;
    return startOfLastSentence > first ? startOfLastSentence - 1 : last;
  }

  rangeAfter(key) {
    const { words } = this;
    const { first, last } = this.range;
    if (key === "ArrowDown") return words.sentenceAround(last + 1);
    if (key === "ArrowUp") return words.sentenceAround(first - 1);
    if (key === "ArrowLeft") return { first: Math.max(first - 1, 0), last };
    const endOfFirstWord = words.withWholeWords({ first, last: first }).last;
    return { first: Math.min(endOfFirstWord + 1, last), last };
  }

  async crossTo(page) {
    const sheet = this.pages.sheet(page);
    if (!sheet) return;
    const isForward = page > this.range.page;
    await this.pages.load(page);
    await this.begin(page, isForward ? 0 : sheet.words?.last);
  }

  keepInView(index) {
    const word = this.words.all[index];
    const { top, bottom } = this.pages.partInView(this.range.page);
    if (word.top < top || word.bottom > bottom) this.pages.bringIntoView(this.range.page, word.top);
  }
}
