// Filters and the order are kept in the address, so that they survive going back and can be shared.
const settings = new URLSearchParams(location.search);
function remember(name, value) {
  value ? settings.set(name, value) : settings.delete(name);
  history.replaceState(null, "", `${location.pathname}${settings.size ? `?${settings}` : ""}${location.hash}`);
}

for (const table of all(".map").slice(0, 1)) {
  const form = make("form", { className: "filters" });
  const rows = all(".map tbody tr");
  const shown = make("span", { role: "status" });
  const values = (row, name) => row.dataset[name].toLowerCase().split("\n").filter(Boolean);
  const selects = ["verdict", "tag", "state"].map((name) => {
    const choices = name === "state" ? ["stale", "sound"] : [...new Set(rows.flatMap((row) => values(row, name)))].sort();
    const options = choices.map((value) => make("option", { value }, value === "sound" ? "not stale" : value));
    const select = make("select", { name }, make("option", { value: "" }, "any"), ...options);
    select.value = choices.find((one) => one === settings.get(name)?.toLowerCase()) || "";
    form.append(make("label", {}, { verdict: "Verdict ", tag: "Tag ", state: "Staleness " }[name], select));
    return select;
  });
  const filter = () => {
    for (const row of rows) row.hidden = selects.some(({ name, value }) => value && !values(row, name).includes(value));
    shown.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
  };
  form.onchange = () => {
    for (const { name, value } of selects) remember(name, value);
    filter();
  };
  filter();
  form.append(shown);
  table.parentElement.before(form);
}

function sortMap(column, way) {
  const bodies = all(".map tbody");
  const sizes = bodies.map((body) => body.rows.length);
  const text = (row) => row.cells[column].textContent.trim();
  const rows = all(".map tbody tr").sort((a, b) => way * text(a).localeCompare(text(b), "en", { numeric: true }));
  bodies.forEach((body, index) => body.append(...rows.splice(0, sizes[index])));
  for (const one of all(".map thead th")) one.ariaSort = one.cellIndex !== column ? null : way > 0 ? "ascending" : "descending";
}
for (const heading of all(".map thead th")) {
  const button = make("button", { type: "button" }, ...heading.childNodes);
  button.onclick = () => {
    const way = heading.ariaSort === "ascending" ? -1 : 1;
    remember("sort", String(way * (heading.cellIndex + 1)));
    sortMap(heading.cellIndex, way);
  };
  heading.append(button);
}
const sorted = Number(settings.get("sort"));
if (Number.isInteger(sorted) && all(".map thead th")[Math.abs(sorted) - 1]) sortMap(Math.abs(sorted) - 1, Math.sign(sorted));

// The list of works comes in pages. Its filter and order go over all of them, from a file of their own.
for (const list of all("[data-works]")) {
  const orders = { id: null, year: 3, title: 1, author: 2 };
  const words = make("input", { type: "search", value: settings.get("q") || "" });
  const order = make("select", {}, ...Object.keys(orders).map((value) => make("option", { value }, value)));
  order.value = settings.get("order") in orders ? settings.get("order") : "id";
  const [status, found] = [make("span", { role: "status" }), make("div")];
  const form = make("form", { className: "filters" }, make("label", {}, "Filter ", words), make("label", {}, "Order by ", order), status);
  const line = ([id, title, label, , remark]) =>
    make("p", { className: "line" }, make("a", { href: address(id) }, title || id), make("span", { className: "meta" }, [id, label, remark].filter(Boolean).join(" · ")));
  async function show() {
    const [terms, column] = [fold(words.value).split(/\s+/).filter(Boolean), orders[order.value]];
    const works = terms.length || column ? (await load("works")).filter((work) => terms.every((term) => fold(work.join(" ")).includes(term))) : null;
    if (column) works.sort((a, b) => a[column].localeCompare(b[column], "en", { numeric: true }));
    list.hidden = Boolean(works);
    found.replaceChildren(...(works || []).slice(0, 500).map(line));
    status.textContent = works ? `${works.length} works${works.length > 500 ? "; the first 500 are shown" : ""}` : "";
  }
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = () => {
    remember("q", words.value);
    remember("order", order.value === "id" ? "" : order.value);
    show();
  };
  list.before(form, found);
  show();
}
