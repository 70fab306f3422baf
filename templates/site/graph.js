// Zooming, panning and filtering a picture of the citation graph.
/* global make, all, fold */

// Zooming in stops at a view this many units wide.
const NARROWEST_VIEW = 100;
// Zooming out stops at a view this many times as wide as the picture.
const WIDEST_VIEW = 4;
// A pointer that has moved more pixels than this since it was pressed is dragging, not clicking.
const DRAG_DISTANCE = 5;

class CitationGraph {
  constructor(figure) {
    this.svg = figure.querySelector("svg");
    this.view = this.svg.viewBox.baseVal;
    const { x, y, width, height } = this.view;
    this.wholeView = { x, y, width, height };
    this.edges = all("[data-relation]", this.svg);
    this.relationFilter = this.makeRelationFilter();
    this.wordFilter = make("input", { type: "search", size: 12 });

    figure.prepend(this.makeTools());
    this.keepStateOverReloads();
    this.traceEdgesOnHover();
    this.panOnDrag();
    this.zoomOnWheel();
  }

  /** One line stands for all the relations between two nodes. */
  static relationsOf(edge) {
    return edge.dataset.relation.split(" ");
  }

  static endsOf(edge) {
    return [edge.dataset.from, edge.dataset.to];
  }

  makeRelationFilter() {
    const relations = new Set(this.edges.flatMap(CitationGraph.relationsOf));
    const options = [...relations].sort().map((name) => make("option", {}, name));
    return make("select", {}, make("option", { value: "" }, "all"), ...options);
  }

  makeTools() {
    const button = (text, onclick) => make("button", { type: "button", onclick }, text);
    return make(
      "div",
      { className: "tools", oninput: () => this.applyFilters() },
      button("Zoom in", () => this.zoom(0.8)),
      button("Zoom out", () => this.zoom(1.25)),
      button("Reset", () => Object.assign(this.view, this.wholeView)),
      make("label", {}, "Relation ", this.relationFilter),
      make("label", {}, "Find ", this.wordFilter),
    );
  }

  /** Scales the view about its centre, so a factor below 1 zooms in. */
  zoom(factor) {
    const { view } = this;
    const width = view.width * factor;
    if (width < NARROWEST_VIEW || width > this.wholeView.width * WIDEST_VIEW) {
      return;
    }
    view.x += (view.width * (1 - factor)) / 2;
    view.y += (view.height * (1 - factor)) / 2;
    view.width *= factor;
    view.height *= factor;
  }

  /** Hides the edges of other relations, and fades the nodes that do not match. */
  applyFilters() {
    const relation = this.relationFilter.value;
    const joinedNodes = new Set();
    for (const edge of this.edges) {
      const isShown = !relation || CitationGraph.relationsOf(edge).includes(relation);
      edge.classList.toggle("off", !isShown);
      if (isShown) {
        CitationGraph.endsOf(edge).forEach((id) => joinedNodes.add(id));
      }
    }
    const words = fold(this.wordFilter.value);
    for (const node of all(".node", this.svg)) {
      const hasRelation = !relation || joinedNodes.has(node.dataset.id);
      const hasWords = fold(node.textContent).includes(words);
      node.classList.toggle("faded", !hasRelation || !hasWords);
    }
  }

  /** `record serve` reloads the page on each save, which should not lose the zoom or filters. */
  keepStateOverReloads() {
    const key = `graph ${location.pathname}`;
    addEventListener("pagehide", () => {
      const { x, y, width, height } = this.view;
      sessionStorage[key] = JSON.stringify({
        view: { x, y, width, height },
        relation: this.relationFilter.value,
        words: this.wordFilter.value,
      });
    });

    const [navigation] = performance.getEntriesByType("navigation");
    const isFreshVisit = navigation?.type === "navigate";
    if (isFreshVisit || !sessionStorage[key]) {
      return;
    }
    const { view, relation = "", words = "" } = JSON.parse(sessionStorage[key]);
    Object.assign(this.view, view);
    this.relationFilter.value = relation;
    this.wordFilter.value = words;
    this.applyFilters();
  }

  /** While a node is pointed at or has the focus, the edges that do not touch it fade. */
  traceEdgesOnHover() {
    const trace = (event) => {
      const id = event.target.closest(".node")?.dataset.id;
      for (const edge of this.edges) {
        const isShown = !id || CitationGraph.endsOf(edge).includes(id);
        edge.classList.toggle("faded", !isShown);
      }
    };
    for (const type of ["mouseover", "mouseleave", "focusin"]) {
      this.svg.addEventListener(type, trace);
    }
  }

  panOnDrag() {
    const { svg, view } = this;
    let distance = 0;
    svg.onpointerdown = () => {
      distance = 0;
    };
    svg.onpointermove = (event) => {
      if (event.buttons !== 1) {
        return;
      }
      const unitsPerPixel = view.width / svg.clientWidth;
      view.x -= event.movementX * unitsPerPixel;
      view.y -= event.movementY * unitsPerPixel;
      distance += Math.abs(event.movementX) + Math.abs(event.movementY);
    };
    // A drag that starts on a node must neither carry off its link nor follow it.
    svg.ondragstart = (event) => event.preventDefault();
    svg.onclick = (event) => {
      const isByPointer = event.detail > 0;
      if (isByPointer && distance > DRAG_DISTANCE) {
        event.preventDefault();
      }
    };
  }

  /** Only with Ctrl, as a pinch also is, so that the wheel alone still scrolls the page. */
  zoomOnWheel() {
    this.svg.onwheel = (event) => {
      if (event.ctrlKey) {
        event.preventDefault();
        this.zoom(event.deltaY > 0 ? 1.1 : 1 / 1.1);
      }
    };
  }
}

for (const figure of all(".graph")) {
  new CitationGraph(figure);
}
