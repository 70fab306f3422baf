// Choosing the ideas and the day. Both are kept in the address.
import { button, element } from "../dom.js";
import { moveTo } from "../lists.js";

// A year that is half typed, such as 0020, is no day yet.
const EARLIEST_DAY = "1900-01-01";

// It is made once, so that drawing does not disturb a date that is being typed.
const dayInput = element("input", {
  id: "as-of",
  type: "date",
  min: EARLIEST_DAY,
  "aria-describedby": "as-of-hint",
  onchange: () => dayInput.validity.valid && moveTo({ as_of: dayInput.value }),
});

export function dayField(day) {
  if (document.activeElement !== dayInput) dayInput.value = day;
  return element(
    "div",
    { class: "field" },
    element("label", { for: dayInput.id }, "As it stood on"),
    dayInput,
    element("p", { class: "hint", id: "as-of-hint" }, "Leave it empty for today."),
  );
}

export function ideaChoices(ideas, chosen) {
  if (ideas.length < 2) return null;
  const ticked = () => [...list.querySelectorAll(":checked")].map((box) => box.value);
  const boxes = ideas.map(({ id, title }) => {
    const box = element("input", { type: "checkbox", id: `share-${id}`, value: id, checked: chosen.includes(id) });
    return element("label", {}, box, element("span", {}, title));
  });
  const attributes = { class: "share-ideas", id: "share-ideas", "data-scrolls": true };
  const list = element("div", { ...attributes, onchange: () => moveTo({ rows: ticked().join(",") }) }, boxes);
  const all = button("All ideas", () => moveTo({ rows: "" }), { class: "quiet", id: "all-ideas" });
  return element(
    "fieldset",
    { class: "share-group" },
    element("legend", {}, "Only these ideas"),
    list,
    chosen.length > 0 ? all : element("p", { class: "hint" }, "With none ticked, all are taken."),
  );
}
