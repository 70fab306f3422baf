// Filtering and sorting the map, the index of a declared kind, and the list of works.
/* global make, all, load, fold, address, nameKey, parseQuery */
/* exported compareTexts */

// Filters and the order are kept in the address, so that they survive going back and can be shared.
const settings = new URLSearchParams(location.search);

// The label of each of the map's filters, by the data attribute that it tests.
const MAP_FILTERS = { verdict: "Verdict ", tag: "Tag ", state: "Staleness " };
// The field of a work that each order sorts by. search/works.js is in order of id already.
const WORK_ORDERS = { id: null, year: "date", title: "sortTitle", author: "label" };
// How many works are shown at first, and how many more each time that the reader asks.
const WORKS_AT_ONCE = 500;
const COLLATOR = new Intl.Collator("en", { numeric: true });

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
  return COLLATOR.compare(first, second);
}

/** As texts, 0.25 would come after 0.5. */
function compareNumbers(first, second) {
  return parseFloat(first) - parseFloat(second);
}

/** Sorts by a text of each item. Those that have none come last, whichever the direction. */
function sortBy(items, textOf, direction, compare = compareTexts) {
  const filled = items.filter(textOf);
  filled.sort((first, second) => direction * compare(textOf(first), textOf(second)));
  return [...filled, ...items.filter((item) => !textOf(item))];
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A long map is several tables, and one with no row to show would be a bare heading. */
function hideEmptyTables() {
  for (const table of all(".map")) {
    table.parentElement.hidden = all("tbody tr", table).every((row) => row.hidden);
  }
}

/** The values in a data attribute, which has one to a line. */
function valuesIn(attribute) {
  return attribute.toLowerCase().split("\n").filter(Boolean);
}

/** One filter for each column that asks for it, and for each attribute that the rows have. */
function filtersOf(table) {
  const filters = all("th[data-filter]", table).map((heading) => ({
    name: `field-${heading.dataset.filter}`,
    label: `${heading.textContent} `,
    valuesOf: (row) => valuesIn(row.cells[heading.cellIndex].dataset.values),
  }));
  const firstRow = table.tBodies[0].rows[0];
  for (const [name, label] of Object.entries(MAP_FILTERS)) {
    if (name in firstRow.dataset) {
      filters.push({ name, label, valuesOf: (row) => valuesIn(row.dataset[name]) });
    }
  }
  return filters;
}

function filterChoices(rows, filter) {
  if (filter.name === "state") {
    return ["stale", "sound"];
  }
  const values = new Set(rows.flatMap(filter.valuesOf));
  return [...values].sort(compareTexts);
}

function makeMapFilter(rows, filter) {
  const select = make("select", { name: filter.name }, make("option", { value: "" }, "any"));
  const choices = filterChoices(rows, filter);
  for (const value of choices) {
    const isNotStale = filter.name === "state" && value === "sound";
    select.append(make("option", { value }, isNotStale ? "not stale" : value));
  }
  const remembered = settings.get(filter.name)?.toLowerCase();
  select.value = choices.includes(remembered) ? remembered : "";
  return select;
}

/** A long map is several tables. The filters stand above the first, and apply to them all. */
function addMapFilters(firstTable) {
  const isOfAKind = firstTable.classList.contains("of-a-kind");
  const rows = all(".map tbody tr");
  const filters = filtersOf(firstTable).map((filter) => ({
    ...filter,
    select: makeMapFilter(rows, filter),
  }));
  const words = make("input", { type: "search", value: isOfAKind ? settings.get("q") : "" });
  const status = make("span", { role: "status" });

  function applyFilters() {
    const active = filters.filter(({ select }) => select.value);
    const { terms } = parseQuery(words.value);
    for (const row of rows) {
      const isChosen = active.every(({ select, valuesOf }) => valuesOf(row).includes(select.value));
      const hasWords = terms.every(({ pattern }) => fold(row.textContent).search(pattern) >= 0);
      row.hidden = !(isChosen && hasWords);
    }
    const shown = rows.filter((row) => !row.hidden);
    const total = isOfAKind ? rows.length.toLocaleString("en") : counted(rows.length, "row");
    status.textContent = `${shown.length} of ${total}`;
    hideEmptyTables();
  }

  const labels = filters.map(({ label, select }) => make("label", {}, label, select));
  if (isOfAKind) {
    labels.unshift(make("label", {}, "Words ", words));
  }
  const form = make("form", { className: "filters" }, ...labels, status);
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = () => {
    remember("q", words.value);
    for (const { name, select } of filters) {
      remember(name, select.value);
    }
    applyFilters();
  };
  applyFilters();
  firstTable.parentElement.before(form);
}

/** `direction` is 1 for ascending, and -1 for descending. Each table keeps its number of rows. */
function sortMap(column, direction) {
  const textOf = (row) => row.cells[column].textContent.trim();
  const holdsNumbers = "number" in all(".map thead th")[column].dataset;
  const compare = holdsNumbers ? compareNumbers : compareTexts;
  const rows = sortBy(all(".map tbody tr"), textOf, direction, compare);

  const bodies = all(".map tbody");
  const sizes = bodies.map((body) => body.rows.length);
  for (const [index, body] of bodies.entries()) {
    body.append(...rows.splice(0, sizes[index]));
  }
  hideEmptyTables();
  const order = direction > 0 ? "ascending" : "descending";
  for (const heading of all(".map thead th")) {
    heading.ariaSort = heading.cellIndex === column ? order : null;
  }
}

/** The setting `sort` is a column's number, counted from 1, and is negative for descending. */
function addMapSorting() {
  const headings = all(".map thead th");
  for (const heading of headings) {
    const button = make("button", { type: "button", title: "Sort" }, ...heading.childNodes);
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

function workLine({ id, title, label, date, remark }) {
  const link = make("a", { href: address(id) }, title || id);
  const details = [id, label || date.slice(0, 4), remark].filter(Boolean).join(" · ");
  return make("p", { className: "line" }, link, make("span", { className: "meta" }, details));
}

/** Every work, with the folded `text` in which the filter looks, and the keys of its `names`. */
async function loadWorks() {
  const [lines, details] = await Promise.all([load("works"), load("work-details")]);
  return lines.map(([id, title, label, published, remark]) => {
    const [words, venueDate, names] = details[id];
    const years = [published, venueDate].map((date) => date.slice(0, 4));
    const text = fold([title, words, ...years, remark].join(" · "));
    const sortTitle = title.replace(/^[^\p{L}\p{N}]+/u, "");
    const date = published || venueDate;
    return { id, title, label, remark, date, sortTitle, text, names: names.map(nameKey) };
  });
}

/** A bare number is also taken for that of an id, unless it could be a year. */
function hasTerm(work, { pattern, key }) {
  const isItsNumber = /^\d{1,3}$/.test(key) && work.names[0].endsWith(` ${key}`);
  return isItsNumber || work.names.includes(key) || work.text.search(pattern) >= 0;
}

function inOrder(works, field, direction) {
  if (field) {
    return sortBy(works, (work) => work[field], direction);
  }
  return direction > 0 ? works : works.toReversed();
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
  const reverse = make("input", { type: "checkbox", checked: settings.has("reverse") });
  const status = make("span", { role: "status" });
  const results = make("div");
  const more = make("button", { type: "button", hidden: true }, "Show more");
  let loadedWorks;

  async function showWorks() {
    const isAsPaged = () => !words.value.trim() && order.value === "id" && !reverse.checked;
    if (!isAsPaged()) {
      loadedWorks ??= await loadWorks();
    }
    // The controls are read only now, since they may have changed while the works loaded.
    pagedList.hidden = !isAsPaged();
    const { terms } = parseQuery(words.value);
    const candidates = isAsPaged() ? [] : loadedWorks;
    const matching = candidates.filter((work) => terms.every((term) => hasTerm(work, term)));
    const works = inOrder(matching, WORK_ORDERS[order.value], reverse.checked ? -1 : 1);
    const wanted = Number(settings.get("shown")) || WORKS_AT_ONCE;
    results.replaceChildren(...works.slice(0, wanted).map(workLine));
    more.hidden = works.length <= wanted;
    const shown = more.hidden ? "" : `; the first ${wanted.toLocaleString("en")} are shown`;
    status.textContent = isAsPaged() ? "" : counted(works.length, "work") + shown;
  }

  function update() {
    showWorks().catch(() => {
      status.textContent = "The list of works could not be loaded.";
    });
  }

  const form = make("form", { className: "filters" });
  form.append(make("label", {}, "Filter ", words), make("label", {}, "Order by ", order));
  form.append(make("label", {}, reverse, " Reverse"), status);
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = () => {
    remember("q", words.value);
    remember("order", order.value === "id" ? "" : order.value);
    remember("reverse", reverse.checked ? "yes" : "");
    remember("shown", "");
    update();
  };
  more.onclick = () => {
    remember("shown", String(results.childElementCount + WORKS_AT_ONCE));
    update();
  };
  pagedList.before(form, results, more);
  update();
}

const firstMapTable = document.querySelector(".map");
if (firstMapTable) {
  addMapFilters(firstMapTable);
  addMapSorting();
}
all("[data-works]").forEach(addWorkFilter);
