// Filtering and sorting the map and the list of works.
/* global make, all, load, fold, address */

// Filters and the order are kept in the address, so that they survive going back and can be shared.
const settings = new URLSearchParams(location.search);

// The label of each of the map's filters, by the data attribute that it tests.
const MAP_FILTERS = { verdict: "Verdict ", tag: "Tag ", state: "Staleness " };
// The column of search/works.js that each order sorts by. The file is in order of id already.
const WORK_ORDERS = { id: null, year: 3, title: 1, author: 2 };
const MOST_WORKS_SHOWN = 500;

/** Keeps a setting in the address. An empty value removes it. */
function remember(name, value) {
  if (value) {
    settings.set(name, value);
  } else {
    settings.delete(name);
  }
  const query = settings.size ? `?${settings}` : "";
  history.replaceState(null, "", location.pathname + query + location.hash);
}

/** Compares texts so that ROW-2 comes before ROW-10. */
function compareTexts(first, second) {
  return first.localeCompare(second, "en", { numeric: true });
}

/** A row's values for one filter. It may have several tags, one to a line. */
function filterValues(row, name) {
  return row.dataset[name].toLowerCase().split("\n").filter(Boolean);
}

function filterChoices(rows, name) {
  if (name === "state") {
    return ["stale", "sound"];
  }
  const values = new Set(rows.flatMap((row) => filterValues(row, name)));
  return [...values].sort();
}

function makeMapFilter(rows, name) {
  const select = make("select", { name }, make("option", { value: "" }, "any"));
  const choices = filterChoices(rows, name);
  for (const value of choices) {
    const text = value === "sound" ? "not stale" : value;
    select.append(make("option", { value }, text));
  }
  const remembered = settings.get(name)?.toLowerCase();
  select.value = choices.includes(remembered) ? remembered : "";
  return select;
}

/** A long map is several tables. The filters stand above the first, and apply to them all. */
function addMapFilters(firstTable) {
  const rows = all(".map tbody tr");
  const selects = Object.keys(MAP_FILTERS).map((name) => makeMapFilter(rows, name));
  const status = make("span", { role: "status" });

  function applyFilters() {
    const active = selects.filter((select) => select.value);
    for (const row of rows) {
      row.hidden = !active.every(({ name, value }) => filterValues(row, name).includes(value));
    }
    const shown = rows.filter((row) => !row.hidden);
    status.textContent = `${shown.length} of ${rows.length} rows`;
  }

  const labels = selects.map((select) => make("label", {}, MAP_FILTERS[select.name], select));
  const form = make("form", { className: "filters" }, ...labels, status);
  form.onchange = () => {
    for (const select of selects) {
      remember(select.name, select.value);
    }
    applyFilters();
  };
  applyFilters();
  firstTable.parentElement.before(form);
}

/** `direction` is 1 for ascending, and -1 for descending. Each table keeps its number of rows. */
function sortMap(column, direction) {
  const textOf = (row) => row.cells[column].textContent.trim();
  const rows = all(".map tbody tr");
  rows.sort((first, second) => direction * compareTexts(textOf(first), textOf(second)));

  const bodies = all(".map tbody");
  const sizes = bodies.map((body) => body.rows.length);
  for (const [index, body] of bodies.entries()) {
    body.append(...rows.splice(0, sizes[index]));
  }
  const order = direction > 0 ? "ascending" : "descending";
  for (const heading of all(".map thead th")) {
    heading.ariaSort = heading.cellIndex === column ? order : null;
  }
}

/** The setting `sort` is a column's number, counted from 1, and is negative for descending. */
function addMapSorting() {
  const headings = all(".map thead th");
  for (const heading of headings) {
    const button = make("button", { type: "button" }, ...heading.childNodes);
    button.onclick = () => {
      const direction = heading.ariaSort === "ascending" ? -1 : 1;
      remember("sort", String(direction * (heading.cellIndex + 1)));
      sortMap(heading.cellIndex, direction);
    };
    heading.append(button);
  }
  const remembered = Number(settings.get("sort"));
  const column = Math.abs(remembered) - 1;
  if (headings[column]) {
    sortMap(column, Math.sign(remembered));
  }
}

function workLine([id, title, label, , remark]) {
  const link = make("a", { href: address(id) }, title || id);
  const details = [id, label, remark].filter(Boolean).join(" · ");
  return make("p", { className: "line" }, link, make("span", { className: "meta" }, details));
}

async function matchingWorks(terms, sortColumn) {
  const works = await load("works");
  const matching = works.filter((work) => {
    const text = fold(work.join(" "));
    return terms.every((term) => text.includes(term));
  });
  if (sortColumn) {
    matching.sort((first, second) => compareTexts(first[sortColumn], second[sortColumn]));
  }
  return matching;
}

function makeWorkOrder() {
  const orders = Object.keys(WORK_ORDERS);
  const options = orders.map((value) => make("option", { value }, value));
  const select = make("select", {}, ...options);
  const remembered = settings.get("order");
  select.value = orders.includes(remembered) ? remembered : "id";
  return select;
}

/** The list of works comes in pages. Its filter and order go over all of them. */
function addWorkFilter(pagedList) {
  const words = make("input", { type: "search", value: settings.get("q") || "" });
  const order = makeWorkOrder();
  const status = make("span", { role: "status" });
  const results = make("div");

  async function showWorks() {
    const terms = fold(words.value).split(/\s+/).filter(Boolean);
    const sortColumn = WORK_ORDERS[order.value];
    if (!terms.length && !sortColumn) {
      pagedList.hidden = false;
      results.replaceChildren();
      status.textContent = "";
      return;
    }
    const works = await matchingWorks(terms, sortColumn);
    pagedList.hidden = true;
    results.replaceChildren(...works.slice(0, MOST_WORKS_SHOWN).map(workLine));
    status.textContent = `${works.length} works`;
    if (works.length > MOST_WORKS_SHOWN) {
      status.textContent += `; the first ${MOST_WORKS_SHOWN} are shown`;
    }
  }

  const form = make("form", { className: "filters" });
  form.append(make("label", {}, "Filter ", words), make("label", {}, "Order by ", order), status);
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = () => {
    remember("q", words.value);
    remember("order", order.value === "id" ? "" : order.value);
    showWorks();
  };
  pagedList.before(form, results);
  showWorks();
}

const firstMapTable = document.querySelector(".map");
if (firstMapTable) {
  addMapFilters(firstMapTable);
  addMapSorting();
}
all("[data-works]").forEach(addWorkFilter);
