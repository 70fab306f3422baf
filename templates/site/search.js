// The search page. record/site/search.py describes the shards, filters and slices that it reads.
// A passage is an array of an id, its kind and marks, a title, a text, and names one to a line.
/* global make, all, load, fold, crc32, address */

const WORD = /[\p{L}\p{N}]+/gu;
// Scripts that are written without spaces are matched anywhere, not only at the start of a word.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
// How many results are shown at first.
const FIRST_RESULTS = 40;
// How many shards are loaded together.
const SHARDS_AT_ONCE = 8;
// At least this many shards are read, so that the best results are not merely the first found.
const FEWEST_SHARDS = 32;
// How many bits of a filter the start of a word sets.
const BITS_PER_START = 3;
// The score of a passage whose name is the whole query.
const EXACT_NAME_SCORE = 1000;
// How many words a snippet has, and how many of those come before the match.
const SNIPPET_WORDS = 44;
const SNIPPET_LEAD = 12;
// Milliseconds without typing before a search starts.
const TYPING_PAUSE = 150;

function wordsOf(text) {
  return fold(text).match(WORD) || [];
}

/** A text's folded words, with single spaces between them and no other signs. */
function asPhrase(text) {
  return wordsOf(text).join(" ");
}

/** A phrase without what may or may not be typed in a name: “et al”, “and”, or “doi”. */
function bareName(phrase) {
  const withoutJoints = phrase.replace(/\b(et al|and) /g, "");
  return withoutJoints.replace(/^(https? )?(dx )?(doi org|doi|arxiv org abs|arxiv) /, "");
}

/** The query as one phrase, and a pattern for each of its words. */
function parseQuery(text) {
  const words = wordsOf(text);
  const patterns = words.map((word) => {
    const startOfWord = UNSPACED.test(word) ? "" : "(?<![\\p{L}\\p{N}])";
    return new RegExp(startOfWord + word, "gu");
  });
  return { phrase: words.join(" "), patterns };
}

/** Whether one shard's piece of a slice has every bit that a checksum sets. */
function filterMayHold(base64, checksum) {
  const bytes = atob(base64);
  const first = checksum >>> 7;
  const step = checksum >>> 19;
  for (let index = 0; index < BITS_PER_START; index++) {
    const bit = (first + index * step) % (bytes.length * 8);
    const byte = bytes.charCodeAt(bit >> 3);
    const mask = 1 << (bit & 7);
    if (!(byte & mask)) {
      return false;
    }
  }
  return true;
}

/** The numbers of the shards whose Bloom filter holds the start of every word. */
async function candidateShards(words) {
  const { shards, slices, lengths } = await load("index");
  let candidates = Array.from({ length: shards }, (_, shard) => shard);
  for (const word of words) {
    const letters = [...word];
    const startLength = lengths.findLast((length) => length <= letters.length);
    // The filters know nothing of very short words, nor of what lies within a word.
    if (!startLength || UNSPACED.test(word)) {
      continue;
    }
    const checksum = crc32(letters.slice(0, startLength).join(""));
    const slice = await load(`slice-${checksum % slices}`);
    candidates = candidates.filter((shard) => filterMayHold(slice[shard], checksum));
  }
  return candidates;
}

/** How well a passage matches. It is 0 if the passage lacks any word of the query. */
function scorePassage([id, kind, title, body, names], { phrase, patterns }) {
  const bareNames = names.split("\n").map((name) => bareName(asPhrase(name)));
  if (bareNames.includes(bareName(phrase))) {
    return EXACT_NAME_SCORE;
  }
  // Any other kind of passage is only shown under the title of its work.
  const hasOwnTitle = /^(work|row|section)/.test(kind);
  const heading = fold(hasOwnTitle ? `${id} ${title}` : id);
  const text = fold(body);

  let score = 0;
  if (asPhrase(body).includes(phrase) || asPhrase(heading).includes(phrase)) {
    score += 2 + patterns.length;
  }
  for (const pattern of patterns) {
    const isInHeading = heading.search(pattern) >= 0;
    const occurrences = text.match(pattern)?.length ?? 0;
    if (!isInHeading && !occurrences) {
      return 0;
    }
    if (isInHeading) {
      score += 2;
    }
    // Each further occurrence counts for less, and so does one in a long text.
    score += occurrences / (occurrences + 0.3 + text.length / 400);
  }
  return score;
}

/**
 * The results, best first, from as many shards as it takes to find `wanted` of them.
 * It gives up as soon as `isOutdated()` says that another search has begun.
 */
async function findResults(query, wanted, isOutdated) {
  let unread = [];
  if (query.phrase) {
    unread = await candidateShards(bareName(query.phrase).split(" "));
  }
  const results = [];
  let shardsRead = 0;
  while (unread.length && !isOutdated()) {
    if (results.length >= wanted && shardsRead >= FEWEST_SHARDS) {
      break;
    }
    const shards = await Promise.all(unread.splice(0, SHARDS_AT_ONCE).map(load));
    shardsRead += shards.length;
    for (const passage of shards.flat()) {
      const score = scorePassage(passage, query);
      if (score) {
        results.push({ score, passage });
      }
    }
  }
  results.sort((first, second) => second.score - first.score);
  return { passages: results.map((result) => result.passage), isComplete: !unread.length };
}

/** The words around the query's whole phrase, or else around its first word that occurs. */
function makeSnippet(body, { phrase, patterns }) {
  const words = body.split(/\s+/);
  const isMatch = (word) => patterns.some((pattern) => fold(word).match(pattern));
  const startsPhrase = (word, index) => {
    const following = words.slice(index, index + patterns.length + 1);
    return isMatch(word) && asPhrase(following.join(" ")).includes(phrase);
  };
  let matchIndex = words.findIndex(startsPhrase);
  if (matchIndex < 0) {
    matchIndex = words.findIndex(isMatch);
  }
  const start = Math.max(0, matchIndex - SNIPPET_LEAD);
  const end = start + SNIPPET_WORDS;

  const snippet = make("p");
  if (start > 0) {
    snippet.append("… ");
  }
  for (const word of words.slice(start, end)) {
    snippet.append(isMatch(word) ? make("mark", {}, word) : word, " ");
  }
  if (end < words.length) {
    snippet.append("…");
  }
  return snippet;
}

function makeResult([id, kind, title, body], query) {
  const link = make("a", { href: address(id) }, id);
  const heading = make("p", {}, link, ` ${title} `, make("span", { className: "id" }, kind));
  return make("div", { className: "item" }, heading, makeSnippet(body, query));
}

function describeResults(count, isComplete) {
  const counted = count === 1 ? "1 result" : `${count} results`;
  return isComplete ? counted : `${counted} so far; add a word, or search further.`;
}

function startSearch(form) {
  const input = document.getElementById("query");
  const status = document.getElementById("status");
  const resultList = document.getElementById("results");
  const furtherButton = document.getElementById("further");
  let searchesBegun = 0;
  let typingTimer;

  async function showResults(wanted) {
    searchesBegun += 1;
    const searchNumber = searchesBegun;
    const isOutdated = () => searchNumber !== searchesBegun;
    const query = parseQuery(input.value);
    const { passages, isComplete } = await findResults(query, wanted, isOutdated);
    if (isOutdated()) {
      return;
    }
    const shown = passages.slice(0, wanted);
    resultList.replaceChildren(...shown.map((passage) => makeResult(passage, query)));
    status.textContent = query.phrase ? describeResults(passages.length, isComplete) : "";
    furtherButton.hidden = isComplete && passages.length <= wanted;
    furtherButton.onclick = () => search(wanted * 4);
  }

  function search(wanted) {
    showResults(wanted).catch(() => {
      status.textContent = "The search index could not be loaded.";
    });
  }

  input.oninput = () => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => {
      history.replaceState(null, "", `?q=${encodeURIComponent(input.value)}`);
      search(FIRST_RESULTS);
    }, TYPING_PAUSE);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    search(FIRST_RESULTS);
  };
  if (!input.value) {
    input.value = new URLSearchParams(location.search).get("q") || "";
  }
  if (input.value) {
    search(FIRST_RESULTS);
  }
}

all("#search").forEach(startSearch);
