// The search page. record/site/search.py describes the shards, filters and slices that it reads.
// A passage is an array of an id, its kind and marks, a title, a text, the keys of its names one
// to a line, and words that find it without being shown.
/* global make, all, load, fold, crc32, address, asPhrase, parseQuery, UNSPACED, compareTexts */

// How many results are shown at first.
const FIRST_RESULTS = 40;
// How many shards are loaded together.
const SHARDS_AT_ONCE = 32;
// Up to this many shards, which hold about 4,000 entries, are all read before any result is shown.
const FEWEST_SHARDS = 256;
// How many bits of a filter the start of a word sets.
const BITS_PER_START = 3;
// The score of a passage whose name is the whole query.
const EXACT_NAME_SCORE = 1000;
// How many words a snippet has, and how many of those come before the match.
const SNIPPET_WORDS = 44;
const SNIPPET_LEAD = 12;
// Milliseconds without typing before a search starts.
const TYPING_PAUSE = 150;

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

/** The numbers of the shards whose Bloom filter holds all of these keys. */
async function shardsHolding(keys) {
  const { shards, slices } = await load("index");
  let candidates = Array.from({ length: shards }, (_, shard) => shard);
  for (const key of keys) {
    const checksum = crc32(key);
    const slice = await load(`slice-${checksum % slices}`);
    candidates = candidates.filter((shard) => filterMayHold(slice[shard], checksum));
  }
  return candidates;
}

/** The shards that may hold a result. Those that may hold what the query names come first. */
async function candidateShards({ terms, name }) {
  const { lengths, prefixes } = await load("index");
  const keys = [];
  for (const { isId, key } of terms) {
    const [prefix, number] = key.split(" ");
    if (isId && prefixes.includes(prefix)) {
      keys.push(`=${prefix} ${number}`);
    }
  }
  for (const word of terms.flatMap((term) => term.words)) {
    const letters = [...word];
    const startLength = lengths.findLast((length) => length <= letters.length);
    // The filters know nothing of very short words, nor of what lies within a word.
    if (startLength && !UNSPACED.test(word)) {
      keys.push(letters.slice(0, startLength).join(""));
    }
  }
  const named = await shardsHolding([`=${name}`]);
  return [...new Set([...named, ...(await shardsHolding(keys))])];
}

/** How well a passage matches. It is 0 if the passage lacks any term of the query. */
function scorePassage([id, kind, title, body, names, hiddenWords], { terms, phrase, name }) {
  if (names.split("\n").includes(name)) {
    return EXACT_NAME_SCORE;
  }
  // Any other kind of passage is only shown under the title of its work.
  const hasOwnTitle = kind.startsWith("section") || !/^NOTE-|\./.test(id);
  const heading = hasOwnTitle ? fold(title) : "";
  const text = fold(`${body} ${hiddenWords}`);

  let score = 0;
  for (const { pattern, isId } of terms) {
    const isInHeading = heading.search(pattern) >= 0 || (isId && fold(id).search(pattern) >= 0);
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
  if (terms.length > 1 && [heading, text].some((words) => asPhrase(words).includes(phrase))) {
    score += 2 + terms.length;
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
    unread = await candidateShards(query);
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
  const byId = (first, second) => compareTexts(first.passage[0], second.passage[0]);
  results.sort((first, second) => second.score - first.score || byId(first, second));
  return { passages: results.map((result) => result.passage), isComplete: !unread.length };
}

/** The indexes of the words that a term of the query matches, in order. */
function matchingWords(words, terms) {
  const text = words.map((word) => fold(word).replaceAll(" ", "")).join(" ");
  const indexAt = (offset) => text.slice(0, offset).split(" ").length - 1;
  const indexes = new Set();
  for (const match of terms.flatMap(({ pattern }) => [...text.matchAll(pattern)].slice(0, 99))) {
    const last = indexAt(match.index + match[0].length);
    for (let index = indexAt(match.index); index <= last; index++) {
      indexes.add(index);
    }
  }
  return [...indexes].sort((first, second) => first - second);
}

/** The words around the query's whole phrase, or else around its first term that occurs. */
function makeSnippet(body, { phrase, terms }) {
  const words = body.split(/\s+/);
  const matches = matchingWords(words, terms);
  const phraseLength = phrase.split(" ").length;
  const startsPhrase = (index) => {
    return asPhrase(words.slice(index, index + phraseLength + 1).join(" ")).includes(phrase);
  };
  const matchIndex = matches.find(startsPhrase) ?? matches[0] ?? 0;
  const start = Math.max(0, matchIndex - SNIPPET_LEAD);
  const end = start + SNIPPET_WORDS;

  const snippet = make("p");
  if (start > 0) {
    snippet.append("… ");
  }
  for (const [offset, word] of words.slice(start, end).entries()) {
    snippet.append(matches.includes(start + offset) ? make("mark", {}, word) : word, " ");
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
    status.textContent = "Searching…";
    const { passages, isComplete } = await findResults(query, wanted, isOutdated);
    if (isOutdated()) {
      return;
    }
    const shown = passages.slice(0, wanted);
    resultList.replaceChildren(...shown.map((passage) => makeResult(passage, query)));
    status.textContent = query.phrase ? describeResults(passages.length, isComplete) : "";
    furtherButton.hidden = isComplete && passages.length <= wanted;
    furtherButton.textContent = isComplete ? "Show more" : "Search further";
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
