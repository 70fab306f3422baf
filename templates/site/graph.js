for (const figure of all(".graph")) {
  const svg = figure.querySelector("svg");
  const view = svg.viewBox.baseVal;
  const home = { x: view.x, y: view.y, width: view.width, height: view.height };
  const edges = all("[data-relation]", svg);
  const zoom = (factor) => {
    if (view.width * factor < 100 || view.width * factor > home.width * 4) return;
    view.x += (view.width * (1 - factor)) / 2;
    view.y += (view.height * (1 - factor)) / 2;
    view.width *= factor;
    view.height *= factor;
  };
  const button = (text, onclick) => make("button", { type: "button", onclick }, text);

  const named = (edge) => edge.dataset.relation.split(" ");
  const relations = [...new Set(edges.flatMap(named))].sort();
  const relation = make("select", {}, make("option", { value: "" }, "all"), ...relations.map((name) => make("option", {}, name)));
  const words = make("input", { type: "search", size: 12 });
  const filter = () => {
    for (const edge of edges) edge.classList.toggle("off", Boolean(relation.value) && !named(edge).includes(relation.value));
    const joined = new Set(all("[data-relation]:not(.off)", svg).flatMap(({ dataset }) => [dataset.from, dataset.to]));
    for (const node of all(".node", svg)) {
      const kept = (!relation.value || joined.has(node.dataset.id)) && fold(node.textContent).includes(fold(words.value));
      node.classList.toggle("faded", !kept);
    }
  };
  figure.prepend(
    make("div", { className: "tools", oninput: filter },
      button("Zoom in", () => zoom(0.8)), button("Zoom out", () => zoom(1.25)), button("Reset", () => Object.assign(view, home)),
      make("label", {}, "Relation ", relation), make("label", {}, "Find ", words)),
  );

  // A reload, as `record serve` makes on each save, keeps the zoom and the filters.
  const key = `graph ${location.pathname}`;
  addEventListener("pagehide", () => {
    sessionStorage[key] = JSON.stringify([view.x, view.y, view.width, view.height, relation.value, words.value]);
  });
  if (sessionStorage[key] && performance.getEntriesByType("navigation")[0]?.type !== "navigate") {
    [view.x, view.y, view.width, view.height, relation.value, words.value] = JSON.parse(sessionStorage[key]);
    filter();
  }

  const trace = ({ target }) => {
    const id = target.closest(".node")?.dataset.id;
    for (const edge of edges) edge.classList.toggle("faded", Boolean(id) && ![edge.dataset.from, edge.dataset.to].includes(id));
  };
  for (const type of ["mouseover", "mouseleave", "focusin"]) svg.addEventListener(type, trace);

  let dragged = 0;
  svg.onpointerdown = () => (dragged = 0);
  svg.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    const scale = view.width / svg.clientWidth;
    view.x -= event.movementX * scale;
    view.y -= event.movementY * scale;
    dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
  };
  svg.ondragstart = (event) => event.preventDefault();
  svg.onclick = (event) => {
    if (dragged > 5 && event.detail) event.preventDefault();
  };
  svg.onwheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(event.deltaY > 0 ? 1.1 : 1 / 1.1);
  };
}
