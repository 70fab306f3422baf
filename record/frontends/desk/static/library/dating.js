// Asking for a work's year, which a PDF seldom tells and which decides who was first.
import { element } from "../dom.js";
import { form } from "../forms.js";
import { say } from "../messages.js";
import { textOf } from "../prose.js";
import { followRecord } from "../router.js";

const YEAR = {
  name: "published",
  placeholder: "A year, such as 2019",
  required: "Type the year first.",
};

// `versions` are the work's.
export function yearForm(work, versions, label = "The year it was first published") {
  const name = work.label || `“${textOf(work.title)}”`;
  const asking = form({
    key: `year ${work.id}`,
    title: `The year of ${name}`,
    fields: [{ ...YEAR, label }],
    submit: "Save the year",
    call: "library/mend",
    request: (values) => ({ work: work.id, values }),
    basedOn: versions,
    done: goOnToTheNextYear,
  });
  return element("div", { class: "one-line-form year-form" }, asking);
}

async function goOnToTheNextYear() {
  say("The year is saved.");
  await followRecord();
  // The person may have gone on to another field by themselves.
  if (document.activeElement.matches("input, textarea")) return;
  document.querySelector(".missing-years input")?.focus();
}

export function missingYears(undated) {
  if (undated.length === 0) return null;
  return element(
    "div",
    { class: "missing-years" },
    element("h2", { class: "thing-title" }, "When were these published?"),
    element("p", { class: "hint" }, "The year decides who had an idea first."),
    undated.map(({ work, versions }) => yearForm(work, versions, textOf(work.title))),
  );
}
