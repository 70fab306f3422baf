// Checking a manuscript that is dropped anywhere on the Share screen, or chosen.
import { button, count, element, fill } from "../dom.js";
import { moveTo } from "../lists.js";
import { addressOf, here } from "../router.js";
import { Refusal, call, post } from "../server.js";

const MEGABYTE = 1024 * 1024;

// It stays the same element, so that the findings outlast a drawing.
const report = element("div", { class: "manuscript-report", "aria-live": "polite" });
// The manuscript, and the ideas against which it was last checked.
let file = null;
let checkedAgainst = null;
let checks = 0;

export function manuscriptPane(rows) {
  if (file && checkedAgainst !== rows.join()) check(rows);
  const choose = () => {
    const input = element("input", { type: "file" });
    input.addEventListener("change", () => take([...input.files]));
    input.click();
  };
  const kinds = "Word with Zotero’s citations, LaTeX or a zip of it from Overleaf, Markdown, or Typst. The file is not kept.";
  const zone = element(
    "div",
    { class: "drop-zone" },
    element("p", {}, "Drop your manuscript here, to see what it misquotes, fails to cite, or cites unread."),
    button("Choose a file", choose, { class: "primary", id: "choose-manuscript" }),
    element("p", { class: "hint" }, kinds),
  );
  return [zone, report];
}

function take(files) {
  file = files.length === 1 ? files[0] : null;
  checkedAgainst = null;
  if (!file) showProblem("Drop one file. If the manuscript is in several, drop a zip of them all.");
  return moveTo({ what: "manuscript" });
}

async function check(rows) {
  const turn = ++checks;
  const { name } = file;
  checkedAgainst = rows.join();
  fill(report, element("p", {}, `Checking ${name}… `, element("progress", { "aria-label": "Checking" })));
  try {
    const checked = await call("share/check-manuscript", { upload: await upload(file), rows });
    if (turn === checks) fill(report, findings(checked));
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    if (turn === checks) showProblem(refusal.message);
  }
}

async function upload(manuscript) {
  const { name, size } = manuscript;
  const { upload_megabytes: limit } = await call("library/sources");
  if (size > limit * MEGABYTE) throw new Refusal({ message: `${name} is larger than the limit of ${limit} MB.` });
  // A folder cannot be read, and nor can a file that was saved again after it was dropped.
  const content = await manuscript.arrayBuffer().catch(() => {
    throw new Refusal({ message: `${name} could not be read. Drop it again, or a zip of it if it is a folder.` });
  });
  return post(`upload?${new URLSearchParams({ name })}`, content);
}

function showProblem(message) {
  fill(report, element("p", { class: "form-error" }, message));
}

function findings({ name, citations, groups }) {
  const total = groups.flatMap(([, listed]) => listed).length;
  const outcome = total === 0 ? "nothing found" : `${count(total, "thing")} to look at`;
  return [
    element("p", {}, element("b", {}, `${name}: ${count(citations, "citation")} checked, and ${outcome}.`)),
    groups.map(([heading, listed]) => [
      element("h3", { class: "subhead" }, heading),
      element("ul", {}, listed.map(findingShown)),
    ]),
  ];
}

function findingShown({ text, where, work }) {
  const link = work && element("a", { href: addressOf("library", { work }) }, "Open the work");
  return element("li", {}, text, " ", element("span", { class: "meta" }, where, " ", link));
}

// This is heard before the Library's listener, which would import the file.
document.addEventListener(
  "drop",
  (event) => {
    if (here().screen !== "share" || event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.remove("is-dropping");
    take([...event.dataTransfer.files]);
  },
  { capture: true },
);
