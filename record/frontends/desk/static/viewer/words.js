// The words of one page, in reading order. A range of them is its `first` and `last` index.

// A word that ends a sentence, perhaps before a closing quotation mark, bracket or note mark.
const SENTENCE_END = /[.?!。？！][”’"')\]⁰¹²³⁴-⁹]*$/u;
const ABBREVIATION = /^\(?(?:\p{Lu}|al|cf|e\.g|i\.e|vs|pp?|[Ee]qs?|[Ff]igs?|Sec|No)\.$/u;
// A gap of more than this share of a line's height, below it, parts two blocks of text.
const GAP_BETWEEN_BLOCKS = 0.9;
// A line ends a block too if it had room for the next word, and for this share of the page besides.
const ROOM_AFTER_A_HEADING = 0.08;
// The pointer is taken to be on the line that it is level with, even some way beyond its end.
const WEIGHT_OF_VERTICAL_DISTANCE = 4;

export class Words {
  // Each word has its `text`, the `gap` after it, its `start` and `end` in the page's text, and its `box`.
  constructor(words) {
    this.all = words.map(({ box: [left, top, right, bottom], ...word }) => {
      return { ...word, left, top, right, bottom };
    });
    this.last = this.all.length - 1;
  }

  get isEmpty() {
    return this.all.length === 0;
  }

  textOf({ first, last }) {
    const before = this.all.slice(first, last).map((word) => word.text + word.gap);
    return before.join("") + this.all[last].text;
  }

  // The words that a slice of the page's text touches, or null.
  rangeOfSlice(start, end) {
    const first = this.all.findIndex((word) => word.end > start);
    const last = this.all.findLastIndex((word) => word.start < end);
    return first >= 0 && first <= last ? { first, last } : null;
  }

  // The point is given as shares of the page's width and height.
  nearest(x, y, shape) {
    let nearest = 0;
    let least = Infinity;
    for (const [index, word] of this.all.entries()) {
      const across = Math.max(word.left - x, 0, x - word.right);
      const down = Math.max(word.top - y, 0, y - word.bottom) / shape;
      const distance = across + WEIGHT_OF_VERTICAL_DISTANCE * down;
      if (distance >= least) continue;
      least = distance;
      nearest = index;
    }
    return nearest;
  }

  // Half of a word that is broken over two lines would not be found as a quotation.
  withWholeWords({ first, last }) {
    while (first > 0 && this.isBrokenAfter(first - 1)) first -= 1;
    while (last < this.last && this.isBrokenAfter(last)) last += 1;
    return { first, last };
  }

  isBrokenAfter(index) {
    const word = this.all[index];
    return word.gap === "" && !isOnOneLine(word, this.all[index + 1]);
  }

  sentenceAround(index) {
    let first = index;
    let last = index;
    while (first > 0 && !this.endsSentence(first - 1)) first -= 1;
    while (last < this.last && !this.endsSentence(last)) last += 1;
    return { first, last };
  }

  // A heading or a caption may end with no full stop.
  endsSentence(index) {
    const word = this.all[index];
    const next = this.all[index + 1];
    if (/^\p{Ll}/u.test(next.text)) return false;
    if (SENTENCE_END.test(word.text) && !ABBREVIATION.test(word.text)) return true;
    if (isOnOneLine(word, next)) return false;
    if (next.top - word.bottom > GAP_BETWEEN_BLOCKS * (word.bottom - word.top)) return true;
    const roomLeftOnTheLine = this.endOfLine(index + 1).right - word.right;
    const isInTheSameColumn = next.top > word.top;
    return isInTheSameColumn && roomLeftOnTheLine > next.right - next.left + ROOM_AFTER_A_HEADING;
  }

  endOfLine(index) {
    while (index < this.last && isOnOneLine(this.all[index], this.all[index + 1])) index += 1;
    return this.all[index];
  }

  // Each line of a range, with its box and its own range.
  linesOf({ first, last }) {
    const lines = [];
    for (let index = first; index <= last; index += 1) {
      const { left, top, right, bottom } = this.all[index];
      const line = lines.at(-1);
      if (line && isOnOneLine(this.all[index - 1], this.all[index])) {
        line.top = Math.min(line.top, top);
        line.right = Math.max(line.right, right);
        line.bottom = Math.max(line.bottom, bottom);
        line.last = index;
      } else {
        lines.push({ left, top, right, bottom, first: index, last: index });
      }
    }
    return lines;
  }
}

function isOnOneLine(word, next) {
  const middle = (next.top + next.bottom) / 2;
  return next.left >= word.left && word.top <= middle && middle <= word.bottom;
}
