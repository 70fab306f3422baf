for (const table of all(".map").slice(0, 1)) {
  const form = make("form", { className: "filters" });
  const rows = all(".map tbody tr");
  const shown = make("span", { role: "status" });
  const values = (row, name) => row.dataset[name].split("\n").filter(Boolean);
  const selects = ["verdict", "tag", "state"].map((name) => {
    const choices = name === "state" ? ["stale", "sound"] : [...new Set(rows.flatMap((row) => values(row, name)))].sort();
    const options = choices.map((value) => make("option", { value }, value === "sound" ? "not stale" : value));
    const select = make("select", { name }, make("option", { value: "" }, "any"), ...options);
    form.append(make("label", {}, { verdict: "Verdict ", tag: "Tag ", state: "Staleness " }[name], select));
    return select;
  });
  form.onchange = () => {
    for (const row of rows) row.hidden = selects.some(({ name, value }) => value && !values(row, name).includes(value));
    shown.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows${all(".pager").length ? " in this part of the map" : ""}`;
  };
  form.append(shown);
  table.parentElement.before(form);
}

for (const heading of all(".map thead th")) {
  const button = make("button", { type: "button" }, ...heading.childNodes);
  button.onclick = () => {
    const way = heading.ariaSort === "ascending" ? -1 : 1;
    const bodies = all(".map tbody");
    const sizes = bodies.map((body) => body.rows.length);
    const text = (row) => row.cells[heading.cellIndex].textContent.trim();
    const rows = all(".map tbody tr").sort((a, b) => way * text(a).localeCompare(text(b), "en", { numeric: true }));
    bodies.forEach((body, index) => body.append(...rows.splice(0, sizes[index])));
    for (const other of all(".map thead th")) other.ariaSort = null;
    heading.ariaSort = way > 0 ? "ascending" : "descending";
  };
  heading.append(button);
}
