// What a reader has typed, as the search page and the filter of works both understand it.
/* global fold */
/* exported asPhrase, nameKey, parseQuery, UNSPACED */

const WORD = /[\p{L}\p{N}]+/gu;
// Scripts that are written without spaces are matched anywhere, not only at the start of a word.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
// A phrase in quotation marks, or else what stands between two spaces.
const PIECE = /["“][^"“”]+["”]?|\S+/g;
// An id that ends in a number, which is not the start of a longer number.
const NUMBERED_ID = /^[a-z]+-\d+(\.[a-z]\d+)?$/i;
// An arXiv id, as group 1, within a label, an address or a DOI. A version may follow it.
const ARXIV_ID = new RegExp(
  String.raw`(?:\S*arxiv(?:\.org/\w+/|[:. ] *)|(?<!\S))` +
    String.raw`(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]+)?/\d{7})` +
    String.raw`(?:v\d+)?(?:\.pdf)?/?(?:[?#]\S*| *\[[\w.-]+\])?(?!\S)`,
  "gi",
);
// What may stand before a DOI or a PubMed id.
const BEFORE_AN_IDENTIFIER =
  /(\S*doi\.org\/|\bdoi:? *)(?=10\.)|(\bpmid:? *|\S*pubmed\S*\/)(?=\d)/gi;
// These words of a citation are not among a work's authors.
const JOINT_OF_A_CITATION = /^(et|al|and)$/;

function wordsOf(text) {
  return fold(text).match(WORD) || [];
}

/** A text's folded words, with single spaces between them and no other signs. */
function asPhrase(text) {
  return wordsOf(text).join(" ");
}

/** It must agree with `_name_key` in record/site/search.py. */
function nameKey(name) {
  const kept = wordsOf(name).filter((word) => word !== "and");
  return kept.join(" ").replace(/\b0+(?=\d)/g, "");
}

/** The text with each DOI and arXiv id as the record spells it. */
function withBareIdentifiers(text) {
  const unescaped = text.replace(/(%[0-7][0-9a-f])+/gi, decodeURIComponent);
  const withoutSubject = (_, id) => id.replace(/\.[a-z]+\//i, "/");
  return unescaped.replace(ARXIV_ID, withoutSubject).replace(BEFORE_AN_IDENTIFIER, "");
}

/** The pattern for a word of an id, whose number may have leading zeros or none. */
function withAnyZeros(word) {
  return word.replace(/^(\D?)0*(?=\d)/, (_, letter) => `${letter}0*`);
}

/** Words that must stand in a row. The last may be the start of a word, unless it is quoted. */
function parseTerm(piece) {
  const isId = NUMBERED_ID.test(piece);
  const isQuoted = /^["“].*["”]$/.test(piece);
  const words = wordsOf(piece);
  const sought = isId ? words.map(withAnyZeros) : words;
  const isUnspaced = UNSPACED.test(piece);
  const before = isUnspaced ? "" : String.raw`(?<![\p{L}\p{N}])`;
  const after = (isId || isQuoted) && !isUnspaced ? String.raw`(?![\p{L}\p{N}])` : "";
  const pattern = new RegExp(before + sought.join(String.raw`[^\p{L}\p{N}]+`) + after, "gu");
  // An id may be spelled with or without zeros, so only its prefix is sure to be there.
  return { words: isId ? words.slice(0, 1) : words, pattern, isQuoted, isId, key: nameKey(piece) };
}

/** The query's `terms`, all its words as one `phrase`, and the `name` that it may be. */
function parseQuery(typed) {
  const text = withBareIdentifiers(typed);
  const allTerms = (text.match(PIECE) || []).map(parseTerm).filter(({ words }) => words.length);
  const needed = allTerms.filter(({ words, isQuoted }) => {
    return isQuoted || !words.every((word) => JOINT_OF_A_CITATION.test(word));
  });
  // On its own, “al” may be the start of a word.
  const isCitation = needed.length > 0 && /\bet\.? al\b|\band\b/i.test(text);
  return { terms: isCitation ? needed : allTerms, phrase: asPhrase(text), name: nameKey(text) };
}
