// The list of works.
import { button, element } from "../dom.js";
import { choice, moveTo, pager } from "../lists.js";
import { badges, prose } from "../prose.js";

// Each part of the library, with its name and what to say when it is empty.
const SHELVES = {
  all: ["All", ""],
  unread: ["No notes yet", "You have notes on every work."],
  "no-paper": ["No paper", "Every work has its paper."],
  "no-date": ["No date", "Every work has a date, so it can be told who was first."],
  duplicates: ["Duplicates", "No two works share a DOI, or a title and year."],
};
const HOW_READ = {
  full: "read in full",
  partial: "read in part",
  skim: "skimmed",
  abstract: "abstract read",
};
const PAPER_STATES = { none: "no paper", missing: "paper missing", present: "" };

export function shelf({ listed, paging }, show = "all", chosenId = undefined) {
  const filters = Object.entries(SHELVES).map(([name, [label]]) => {
    const attributes = { id: `show-${name}`, "aria-pressed": String(name === show) };
    return button(label, () => moveTo({ show: name, page: undefined }), attributes);
  });
  const [, ifEmpty] = SHELVES[show];
  return [
    element("div", { class: "shelves", role: "group", "aria-label": "Which works" }, filters),
    listed.length > 0 ? listOfWorks(listed, chosenId) : element("p", { class: "hint" }, ifEmpty),
    pager(paging, async (page) => {
      await moveTo({ page });
      document.querySelector(".choice")?.focus();
    }),
  ];
}

export function listOfWorks(works, chosenId) {
  const choices = works.map((work) => {
    const title = element("span", { class: "choice-title" }, prose(work.title));
    const details = element("span", { class: "meta" }, standingOf(work), badges(work.marks));
    return choice(work.id, work.id === chosenId, { work: work.id }, title, details);
  });
  return element("ul", { class: "choices" }, choices);
}

function standingOf(work) {
  const date = work.year ? "" : "no date";
  const phrases = [work.label || work.year, date, HOW_READ[work.depth], PAPER_STATES[work.paper]];
  return phrases.filter(Boolean).join(" · ");
}

export function howRead(work) {
  return HOW_READ[work.depth] ?? "not read yet";
}
