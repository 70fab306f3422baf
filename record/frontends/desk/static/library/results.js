// What a search found: works, the person's own words, and passages of papers.
import { element } from "../dom.js";
import { badges } from "../prose.js";
import { addressOf } from "../router.js";
import { listOfWorks } from "./shelf.js";

export function searchResults(words, found, chosenId) {
  const isEmpty = found.works.length === 0 && found.own_words.length === 0;
  const passages = found.own_words.map((passage) => ownWords(passage, words));
  return [
    isEmpty && element("p", { class: "hint" }, "None of your works, notes or ideas has all those words."),
    found.works.length > 0 && [subhead("Works"), listOfWorks(found.works, chosenId)],
    passages.length > 0 && [subhead("In your notes and ideas"), element("ul", { class: "passages" }, passages)],
    found.has_more && element("p", { class: "hint" }, "These are the best matches. Add a word to narrow them."),
  ];
}

function subhead(text) {
  return element("h2", { class: "subhead" }, text);
}

function ownWords({ name, snippet, marks, work, row }, words) {
  let source = name;
  if (row) source = element("a", { href: addressOf("ideas", { row }) }, name);
  if (work) source = element("a", { href: addressOf("read", { work }) }, name);
  return element("li", {}, element("p", { class: "meta" }, source, badges(marks)), marked(snippet, words));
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
