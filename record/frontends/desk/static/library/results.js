// What a search found: works, the person's own words, and passages of papers.
import { button, element, fill } from "../dom.js";
import { badges } from "../prose.js";
import { addressOf } from "../router.js";
import { call } from "../server.js";
import { listOfWorks } from "./shelf.js";

const MILLISECONDS_UNTIL_ASKED_AGAIN = 3000;

// The papers may take longer than the rest, so their section fills by itself.
const inThePapers = element("div", { "aria-live": "polite" });
let wordsAskedFor = "";
let timer;

export function searchResults(words, found, chosenId) {
  const isEmpty = found.works.length === 0 && found.own_words.length === 0;
  const passages = found.own_words.map((passage) => ownWords(passage, words));
  searchThePapers(words);
  return [
    isEmpty &&
      element("p", { class: "hint" }, "None of your works, notes or ideas has all those words."),
    found.works.length > 0 && [subhead("Works"), listOfWorks(found.works, chosenId)],
    passages.length > 0 && [
      subhead("In your notes and ideas"),
      element("ul", { class: "passages" }, passages),
    ],
    found.has_more &&
      element("p", { class: "hint" }, "These are the best matches. Add a word to narrow them."),
    subhead("In the papers"),
    inThePapers,
  ];
}

async function searchThePapers(words) {
  clearTimeout(timer);
  if (words !== wordsAskedFor) fill(inThePapers, element("p", { class: "hint" }, "Searching…"));
  wordsAskedFor = words;
  const found = await call("library/search-papers", { words });
  if (words !== wordsAskedFor) return;
  const passages = found.passages.map((passage) => passageOfAPaper(passage, words));
  const notSearched = `Not searched: ${found.not_searched.join("; ")}.`;
  fill(
    inThePapers,
    passages.length > 0
      ? element("ul", { class: "passages" }, passages)
      : element("p", { class: "hint" }, "No passage was found."),
    found.folders_to_allow.map(offerToAllow),
    found.not_searched.length > 0 && element("p", { class: "hint" }, notSearched),
  );
  if (!found.is_indexing) return;
  timer = setTimeout(
    () => inThePapers.isConnected && searchThePapers(words),
    MILLISECONDS_UNTIL_ASKED_AGAIN,
  );
}

function passageOfAPaper({ work, name, page, snippet, marks }, words) {
  const link = element("a", { href: addressOf("read", { work, page }) }, `${name}, page ${page}`);
  return element(
    "li",
    {},
    element("p", { class: "meta" }, link, badges(marks)),
    marked(snippet, words),
  );
}

function offerToAllow(folder) {
  const allow = button("Show papers from there", () => call("frame/allow-folder", { folder }));
  return element(
    "p",
    { class: "hint" },
    `There is more in ${folder}, which is outside your record. `,
    allow,
  );
}

function subhead(text) {
  return element("h2", { class: "subhead" }, text);
}

function ownWords({ name, snippet, marks, work, row }, words) {
  let source = name;
  if (row) source = element("a", { href: addressOf("ideas", { row }) }, name);
  if (work) source = element("a", { href: addressOf("read", { work }) }, name);
  return element(
    "li",
    {},
    element("p", { class: "meta" }, source, badges(marks)),
    marked(snippet, words),
  );
}

// The text, with each word that begins like one of the search's marked.
function marked(text, words) {
  const wanted = words.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const pieces = text.split(/([\p{L}\p{N}]+)/u).map((piece) => {
    const isWanted = wanted.some((word) => piece.toLowerCase().startsWith(word));
    return isWanted ? element("mark", {}, piece) : piece;
  });
  return element("p", {}, pieces);
}
