// One work in full, and what can be done to it.
import { act } from "../acts.js";
import { button, count, element } from "../dom.js";
import { foldedForm, unfold, unfoldButton } from "../folds.js";
import { keyCap, onKey } from "../keys.js";
import { say } from "../messages.js";
import { badges, prose, textOf } from "../prose.js";
import { addressOf, go } from "../router.js";
import { yearForm } from "./dating.js";
import { detailFields } from "./details.js";
import { noticeForm, noticeKey, noticesOf } from "./notices.js";
import { howRead } from "./shelf.js";
import { fileChooser } from "./uploading.js";

const MOST_AUTHORS_NAMED = 12;

export function workInFull(work) {
  const { id, title, marks } = work.brief;
  const name = `“${textOf(title)}”`;
  onKey("r", "Read the work", () => go("read", { work: id }));
  onKey("e", "Edit its details", () => unfold(editKey(work)));
  const heading = element("h2", { class: "thing-title" }, prose(title), badges(marks));
  const openForm = detailsForm(work, name) ?? noticeForm(id, name);
  if (openForm) return [heading, openForm];
  return [
    heading,
    element("p", {}, authorsOf(work)),
    element("p", { class: "meta" }, publication(work.values)),
    !work.brief.year && yearForm(work.brief, work.versions),
    noticesOf(work),
    work.duplicates.map((duplicate) => offerToCombine(work, duplicate)),
    element(
      "p",
      { class: "actions" },
      element(
        "a",
        { class: "button primary", href: addressOf("read", { work: id }) },
        "Read",
        keyCap("r"),
      ),
      element("span", { class: "meta" }, progressOf(work)),
    ),
    paperOf(work),
    element(
      "p",
      { class: "actions" },
      unfoldButton(editKey(work), ["Edit details", keyCap("e")]),
      unfoldButton(noticeKey(id), "File a retraction"),
      !marks.includes("withdrawn") && dropButton(work, name),
    ),
    work.values.abstract
      ? [
          element("h3", { class: "subhead" }, "Abstract"),
          element("p", { class: "abstract" }, work.values.abstract),
        ]
      : null,
  ];
}

function authorsOf({ authors }) {
  if (authors.length <= MOST_AUTHORS_NAMED) return authors.join(", ");
  const others = count(authors.length - MOST_AUTHORS_NAMED, "other");
  return `${authors.slice(0, MOST_AUTHORS_NAMED).join(", ")} and ${others}`;
}

function publication({ venue, published, doi, arxiv }) {
  const date = published || "No date, so it cannot be told whether it came first";
  return [venue, date, doi && `doi:${doi}`, arxiv && `arXiv:${arxiv}`].filter(Boolean).join(" · ");
}

function progressOf(work) {
  if (work.claim_count === 0) return howRead(work.brief);
  return `${howRead(work.brief)}, ${count(work.claim_count, "claim")}`;
}

function paperOf({ brief, file }) {
  const states = {
    none: "It has no paper yet. Drop its PDF here.",
    missing: `Its paper is no longer at ${file}. Drop the PDF here.`,
    present: `Its paper is ${file}.`,
  };
  const label = brief.paper === "present" ? "Replace the PDF" : "Attach a PDF";
  return element(
    "div",
    { class: `paper-slot ${brief.paper}`, "data-paper-of": brief.paper !== "present" && brief.id },
    element("span", {}, states[brief.paper]),
    fileChooser(label, { id: "attach-paper" }, { work: brief.id, accept: ".pdf" }),
  );
}

function editKey(work) {
  return `edit ${work.brief.id}`;
}

function detailsForm(work, name) {
  return foldedForm({
    key: editKey(work),
    title: `The details of ${name}`,
    fields: detailFields(work.values),
    submit: "Save",
    call: "library/mend",
    request: (values, changed) => ({ work: work.brief.id, values: changed }),
    basedOn: work.versions,
  });
}

function offerToCombine(work, { work: other, sign }) {
  const combine = () =>
    act({
      call: "library/combine",
      request: { work: work.brief.id, other: other.id },
      basedOn: work.versions,
      done: (differing) => {
        const kept =
          differing.length > 0
            ? ` They differed in: ${differing.join(", ")}. This one’s details stand.`
            : "";
        say(`Combined.${kept}`);
      },
    });
  const link = element("a", { href: addressOf("library", { work: other.id }) }, prose(other.title));
  return element(
    "div",
    { class: "banner concern" },
    element(
      "p",
      {},
      `This has the same ${sign} as `,
      link,
      ". Combining them keeps the notes on both.",
    ),
    button("Combine them into this one", combine),
  );
}

function dropButton(work, name) {
  const drop = () =>
    act({
      key: `drop ${work.brief.id}`,
      title: `Remove ${name}`,
      submit: "Remove it",
      call: "library/drop",
      request: { work: work.brief.id },
      basedOn: work.versions,
      done: (how) =>
        say(
          how === "removed"
            ? "Removed. Undo brings it back."
            : "It stays on show, marked as withdrawn.",
        ),
    });
  return button("Remove", drop, { class: "quiet", id: "drop-work" });
}
