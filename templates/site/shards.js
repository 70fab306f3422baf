// Loading the record's text, which record/site/search.py writes under search/.
// It comes as scripts, since a page that is opened from a file may fetch nothing else.
/* global make */
/* exported load, fold, crc32, address */

// By name, the value that each data script gave, and the promise of it.
const arrived = {};
const requested = {};

// The letters that Unicode does not decompose, each with its plain spelling.
const PLAIN_SPELLINGS = { ø: "o", ł: "l", đ: "d", ı: "i", æ: "ae", œ: "oe", ß: "ss", ς: "σ" };

// Each data script calls this.
window.recordData = (name, value) => {
  arrived[name] = value;
};

/** A promise of the value in search/NAME.js. That is fetched once, or again after a failure. */
function load(name) {
  requested[name] ??= new Promise((resolve, reject) => {
    const script = make("script", { src: `search/${name}.js` });
    script.onload = () => resolve(arrived[name]);
    script.onerror = () => {
      delete requested[name];
      reject(new Error(name));
    };
    document.head.append(script);
  });
  return requested[name];
}

/** Text in lower case and without accents. It must agree with `fold` in record/text/plain.py. */
function fold(text) {
  const unaccented = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return unaccented.toLowerCase().replace(/[øłđıæœßς]/g, (letter) => PLAIN_SPELLINGS[letter]);
}

/** The checksum that Python's zlib.crc32 gives for the text in UTF-8. */
function crc32(text) {
  let crc = -1;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) {
      const polynomial = crc & 1 ? 0xedb88320 : 0;
      crc = (crc >>> 1) ^ polynomial;
    }
  }
  return ~crc >>> 0;
}

/** The address of an entry, item or section. */
function address(id) {
  const [entry] = id.split(".");
  if (entry === id) {
    return `${entry}.html`;
  }
  return `${entry}.html#${encodeURIComponent(id)}`;
}
