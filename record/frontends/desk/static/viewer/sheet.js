// One page on the screen: its picture, the marks on it, and its text.
import { element, fill } from "../dom.js";
import { Refusal, call, fileAddress } from "../server.js";
import { Words } from "./words.js";

// Pictures come in steps of this many pixels, so that a small change of width needs no new one.
const PICTURE_STEP = 200;

export class Sheet {
  // `onLoad` is called once its words and its shape are known.
  constructor({ work, number, hasPicture, onLoad }) {
    Object.assign(this, { work, number, hasPicture, onLoad });
    this.words = null;
    this.pictureWidth = 0;
    this.node = element("div", {
      class: hasPicture ? "sheet" : "sheet typed",
      "data-page": number,
    });
  }

  // Resolves once the words are there. `width` is that of the page on the screen.
  load(width) {
    if (!this.loading) {
      this.picture = this.hasPicture && element("img", { alt: "", draggable: "false" });
      this.marks = element("div", { class: "sheet-layer sheet-marks" });
      this.text = element("div", { class: "sheet-layer sheet-text" });
      fill(this.node, this.picture, this.marks, this.text);
      this.loading = this.loadWords();
    }
    if (this.hasPicture) this.loadPicture(width);
    return this.loading;
  }

  loadPicture(width) {
    const pixels = Math.ceil((width * devicePixelRatio) / PICTURE_STEP) * PICTURE_STEP;
    if (pixels <= this.pictureWidth) return;
    this.pictureWidth = pixels;
    this.picture.src = fileAddress("viewer/picture", {
      work: this.work,
      page: this.number,
      width: pixels,
    });
  }

  async loadWords() {
    let page;
    try {
      page = await call("viewer/page", { work: this.work, page: this.number });
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      // It is tried again when it next comes into view.
      this.loading = null;
      this.pictureWidth = 0;
      fill(
        this.node,
        element("p", { class: "sheet-problem" }, `This page cannot be shown. ${refusal.message}`),
      );
      return;
    }
    this.shape = page.shape;
    this.node.style.aspectRatio = page.shape;
    this.words = new Words(page.words);
    // Over a picture this text is invisible. It is there for screen readers and the browser's search.
    const lines = this.words.linesOf({ first: 0, last: this.words.last });
    fill(
      this.text,
      lines.map((line) => placed(element("span", {}, `${this.words.textOf(line)} `), line)),
    );
    this.onLoad(this);
  }

  // Each stroke has a `range` of words, and the `classes` that give its colour.
  paint(strokes) {
    const boxes = [];
    for (const { range, classes } of strokes) {
      for (const line of this.words.linesOf(range))
        boxes.push(placed(element("span", { class: classes }), line));
    }
    fill(this.marks, boxes);
  }

  // Where a pointer's event is, as shares of the page's width and height.
  pointOf(event) {
    const { left, top, width, height } = this.node.getBoundingClientRect();
    return { x: (event.clientX - left) / width, y: (event.clientY - top) / height };
  }

  wordNear(event) {
    const { x, y } = this.pointOf(event);
    return this.words.nearest(x, y, this.shape);
  }

  isOver(range, event) {
    const { x, y } = this.pointOf(event);
    const lines = this.words.linesOf(range);
    return lines.some(
      (line) => line.left <= x && x <= line.right && line.top <= y && y <= line.bottom,
    );
  }
}

function placed(node, { left, top, right, bottom }) {
  node.style.left = `${left * 100}%`;
  node.style.top = `${top * 100}%`;
  node.style.width = `${(right - left) * 100}%`;
  node.style.height = `${(bottom - top) * 100}%`;
  return node;
}
