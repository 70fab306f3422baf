const WORD = /[\p{L}\p{N}]+/gu;
// Scripts written without spaces are matched anywhere, and not only at the start of a word.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const ENOUGH = 40;

// The shards whose Bloom filter holds the start of every term.
async function candidates(terms) {
  const { shards, slices, lengths } = await load("index");
  let possible = Array.from({ length: shards }, (_, shard) => shard);
  for (const term of terms.filter((one) => !UNSPACED.test(one))) {
    const letters = [...term];
    const length = lengths.findLast((one) => one <= letters.length);
    if (!length) continue;
    const code = crc32(letters.slice(0, length).join(""));
    const slice = await load(`slice-${code % slices}`);
    possible = possible.filter((shard) => {
      const bits = atob(slice[shard]);
      const places = [0, 1, 2].map((n) => ((code >>> 7) + n * (code >>> 19)) % (bits.length * 8));
      return places.every((bit) => (bits.charCodeAt(bit >> 3) >> (bit & 7)) & 1);
    });
  }
  return possible;
}

const spaced = (text) => (fold(text).match(WORD) || []).join(" ");
const bare = (name) => name.replace(/\b(et al|and) /g, "").replace(/^(https? )?(dx )?(doi org|doi|arxiv org abs|arxiv) /, "");

function score([id, kind, title, body, names], patterns, phrase) {
  if (names.split("\n").some((name) => bare(spaced(name)) === bare(phrase))) return 1000;
  const [head, text] = [fold(`${id} ${/^(work|row|section)/.test(kind) ? title : ""}`), fold(body)];
  let total = spaced(body).includes(phrase) || spaced(head).includes(phrase) ? 2 + patterns.length : 0;
  for (const pattern of patterns) {
    const [inHead, inText] = [head, text].map((one) => (one.match(pattern) || []).length);
    if (!inHead && !inText) return 0;
    total += 2 * Math.min(inHead, 1) + inText / (inText + 0.3 + text.length / 400);
  }
  return total;
}

function resultLine([id, kind, title, body], patterns, phrase) {
  const words = body.split(/\s+/);
  const matches = (word) => patterns.some((pattern) => fold(word).match(pattern));
  const together = words.findIndex((word, at) => matches(word) && spaced(words.slice(at, at + patterns.length + 1).join(" ")).includes(phrase));
  const start = Math.max(0, (together < 0 ? words.findIndex(matches) : together) - 12);
  const snippet = words.slice(start, start + 44).flatMap((word) => [matches(word) ? make("mark", {}, word) : word, " "]);
  return make("div", { className: "item" },
    make("p", {}, make("a", { href: address(id) }, id), ` ${title} `, make("span", { className: "id" }, kind)),
    make("p", {}, start ? "… " : "", ...snippet, start + 44 < words.length ? "…" : ""));
}

function startSearch(form) {
  const [query, status, results, further] = ["query", "status", "results", "further"].map((id) => document.getElementById(id));
  let latest = 0;
  async function run(wanted) {
    const turn = ++latest;
    const terms = fold(query.value).match(WORD) || [];
    const patterns = terms.map((term) => new RegExp(UNSPACED.test(term) ? term : `(?<![\\p{L}\\p{N}])${term}`, "gu"));
    const waiting = terms.length ? await candidates(bare(terms.join(" ")).split(" ")) : [];
    const found = [];
    for (let read = 0; waiting.length && turn === latest && (found.length < wanted || read < 32); read += 8) {
      for (const passage of (await Promise.all(waiting.splice(0, 8).map(load))).flat()) {
        const points = score(passage, patterns, terms.join(" "));
        if (points) found.push([points, passage]);
      }
    }
    if (turn !== latest) return;
    found.sort((a, b) => b[0] - a[0]);
    results.replaceChildren(...found.slice(0, wanted).map(([, passage]) => resultLine(passage, patterns, terms.join(" "))));
    const counted = `${found.length} result${found.length === 1 ? "" : "s"}`;
    status.textContent = !terms.length ? "" : waiting.length ? `${counted} so far; add a word, or search further.` : counted;
    further.hidden = !waiting.length && found.length <= wanted;
    further.onclick = () => search(wanted * 4);
  }
  const search = (wanted) => run(wanted).catch(() => (status.textContent = "The search index could not be loaded."));
  let pause;
  query.oninput = () => {
    clearTimeout(pause);
    pause = setTimeout(() => {
      history.replaceState(null, "", `?q=${encodeURIComponent(query.value)}`);
      search(ENOUGH);
    }, 150);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    search(ENOUGH);
  };
  query.value ||= new URLSearchParams(location.search).get("q") || "";
  if (query.value) search(ENOUGH);
}
all("#search").forEach(startSearch);
