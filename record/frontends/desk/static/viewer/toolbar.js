// The controls above the pages: turning them, their size, and finding words.
import { button, element, fill } from "../dom.js";

const ZOOMS = [0.6, 0.8, 1, 1.3, 1.7];
let toolbars = 0;

export class Toolbar {
  constructor(viewer) {
    this.viewer = viewer;
    this.zoom = ZOOMS.indexOf(1);
    // The ids let the focus stay in a field while the screen is drawn again.
    const id = `viewer-${++toolbars}`;
    this.number = element("input", {
      id: `${id}-page`,
      class: "viewer-number",
      inputmode: "numeric",
      "aria-label": "Page",
      onchange: () => viewer.turnTo(Number.parseInt(this.number.value) || viewer.page),
    });
    this.total = element("span");
    this.sought = element("input", {
      id: `${id}-find`,
      type: "search",
      placeholder: "Find in the paper",
      "aria-label": "Find in the paper",
      oninput: () => this.sought.value || viewer.find("", 0),
      onkeydown: (event) => this.followKey(event),
    });
    this.found = element("span", { role: "status" });
    this.node = element(
      "div",
      { class: "viewer-toolbar" },
      button("‹", () => viewer.turnTo(viewer.page - 1), { "aria-label": "Previous page" }),
      this.number,
      this.total,
      button("›", () => viewer.turnTo(viewer.page + 1), { "aria-label": "Next page" }),
      button("−", () => this.changeZoom(-1), { "aria-label": "Smaller", class: "viewer-zoom" }),
      button("+", () => this.changeZoom(1), { "aria-label": "Larger" }),
      element("span", { class: "viewer-find" }, this.found, this.sought),
    );
  }

  reset(paper) {
    this.node.hidden = paper.labels.length === 0;
    this.sought.hidden = !paper.has_text;
    this.sought.value = "";
    fill(this.found);
  }

  showPage(page, labels) {
    const label = labels[page - 1];
    if (page !== this.pageShown || document.activeElement !== this.number) this.number.value = page;
    this.pageShown = page;
    fill(this.total, `of ${labels.length}`, label !== String(page) && ` (printed as ${label})`);
  }

  changeZoom(step) {
    this.zoom = Math.min(Math.max(this.zoom + step, 0), ZOOMS.length - 1);
    this.viewer.pages.zoomTo(ZOOMS[this.zoom]);
  }

  followKey(event) {
    if (event.key === "Enter") this.viewer.find(this.sought.value, event.shiftKey ? -1 : 1);
    if (event.key !== "Escape") return;
    // The browser would empty the field, and so take the marks off what was found.
    event.preventDefault();
    this.viewer.focusPages();
  }
}
