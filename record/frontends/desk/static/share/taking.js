// A document's preview, what is doubtful in it, and downloading it.
import { button, count, element } from "../dom.js";
import { keyCap, onKey } from "../keys.js";
import { moveTo } from "../lists.js";
import { say } from "../messages.js";
import { prose } from "../prose.js";
import { addressOf } from "../router.js";
import { Refusal, fileAddress } from "../server.js";

// In the order in which they are offered.
const FORMATS = {
  docx: "Word",
  latex: "LaTeX",
  pandoc: "Markdown",
  html: "Web page",
  csv: "Spreadsheet",
  bibtex: "BibTeX",
  biblatex: "BibLaTeX",
  ris: "RIS",
  "csl-json": "CSL JSON",
};
const ADVICE = {
  latex: "Include the file in your document. It cites by the keys of the bibliography, which you can take here too.",
  pandoc: "This is Pandoc’s Markdown. It cites by the keys of the bibliography, which you can take here too.",
};
const ABOUT_THE_SITE = [
  "The zip holds a page for each idea, work and set of notes, with a search. Unzip it and open index.html, or put the folder on any web server.",
  "It shows your notes, your verdicts and your corrections to whoever has it. It holds no PDF, and no more of a paper than your claims quote.",
];
const MOST_DOUBTS_UNFOLDED = 5;

let isDownloading = false;

export function takingPane(wanted, { formats, preview }) {
  const format = formats.includes(wanted.format) ? wanted.format : formats[0];
  const take = () => preview.is_empty || download({ ...wanted, format });
  onKey("d", "Download", take);
  const attributes = { class: "primary", id: "download", disabled: preview.is_empty };
  return [
    wanted.what === "site" && ABOUT_THE_SITE.map((text) => element("p", {}, text)),
    element(
      "div",
      { class: "actions share-taking" },
      formats.length > 1 && formatChoices(formats, format),
      button(["Download", keyCap("d")], take, attributes),
    ),
    ADVICE[format] && element("p", { class: "hint" }, ADVICE[format]),
    doubts(preview),
    preview.remarks.map((remark) => element("p", { class: "hint" }, remark)),
    preview.caption && element("p", { class: preview.is_empty ? "form-error" : "hint" }, preview.caption),
    preview.document.length > 0 && previewOf(prose(preview.document)),
    preview.text && previewOf(element("pre", {}, preview.text)),
  ];
}

function formatChoices(formats, chosen) {
  const offered = Object.entries(FORMATS).filter(([format]) => formats.includes(format));
  const radios = offered.map(([format, name]) => {
    const attributes = { type: "radio", name: "format", id: `format-${format}`, checked: format === chosen };
    return element("label", {}, element("input", { ...attributes, onchange: () => moveTo({ format }) }), name);
  });
  return element("div", { class: "share-formats", role: "radiogroup", "aria-label": "Format" }, radios);
}

function previewOf(content) {
  return element("section", { class: "share-preview", tabindex: 0, "aria-label": "Preview" }, content);
}

function doubts({ doubts: listed, doubt_count: total, has_cards: hasCards }) {
  if (total === 0) return null;
  const lines = listed.map(({ message, screen, place }) =>
    element("li", {}, element("a", { href: addressOf(screen, place) }, message)),
  );
  return element(
    "details",
    { class: "share-doubts", open: total <= MOST_DOUBTS_UNFOLDED },
    element("summary", {}, `${count(total, "thing")} to look at before you use it`),
    element("ul", {}, lines, total > listed.length && element("li", {}, `And ${total - listed.length} more.`)),
    hasCards && element("a", { class: "button", href: addressOf("check") }, "Go to Check"),
  );
}

// The file is fetched first, since a plain link would save a refusal as if it were the document.
async function download(wanted) {
  if (isDownloading) return;
  isDownloading = true;
  say("Making the file…");
  try {
    const response = await fetchFile(wanted);
    const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
    const address = URL.createObjectURL(await response.blob());
    element("a", { href: address, download: name }).click();
    URL.revokeObjectURL(address);
    say(`${name} is among your downloads.`);
  } finally {
    isDownloading = false;
  }
}

async function fetchFile(wanted) {
  const response = await fetch(fileAddress("share/download", wanted)).catch(() => null);
  if (response?.ok) return response;
  if (response?.status === 404) throw new Refusal((await response.json()).refusal);
  throw new Refusal({ message: "The desk could not make the file. Its terminal may say more." });
}
