// A paper with a panel beside it. The panel is drawn again at each change, and the paper stays put.
import { element, fill, refocus } from "../dom.js";
import { Viewer } from "../viewer/viewer.js";

export class Beside {
  constructor(label) {
    this.viewer = new Viewer();
    this.visits = 0;
    this.panel = element("section", {
      class: "beside-panel",
      "aria-label": label,
      onfocusin: showEndOfForm,
    });
    // The panel comes first, for whoever reads or tabs through the page in order.
    this.node = element("div", { class: "paper-and-panel full-width" }, this.panel, this.viewer);
  }

  // A screen calls this each time that it is arrived at. A late answer asks what this returns
  // whether it is still wanted, so that one paper is never shown beside another's panel.
  beginVisit() {
    const visit = ++this.visits;
    return () => visit === this.visits;
  }

  // The focus stays where it was, or on what now has its id. `draw` may move the element that has it.
  redrawPanel(draw) {
    const focused = document.activeElement;
    const hadFocus = this.panel.contains(focused);
    const { scrollTop } = this.panel;
    fill(this.panel, draw());
    this.panel.scrollTop = scrollTop;
    if (hadFocus && !refocus(focused)) this.viewer.focusPages();
  }

  // The rest of what someone is typing would otherwise act as keys.
  focusPagesUnlessTyping() {
    const isTyping = this.panel.querySelector("form:focus-within") !== null;
    if (!isTyping) this.viewer.focusPages();
  }
}

// The question why appears at the foot of a form, and may push its button out of view.
function showEndOfForm({ target }) {
  if (target.matches(".reason textarea"))
    target.form.lastElementChild.scrollIntoView({ block: "nearest" });
}

// In place of a paper that cannot be shown.
export function abstractOf(text) {
  return (
    text &&
    element(
      "div",
      { class: "abstract-shown" },
      element("h2", {}, "Its abstract"),
      element("p", {}, text),
    )
  );
}

export function markOfClaim({ id, values: { quote, support } }) {
  return { key: id, tone: "claim", quote, support };
}
