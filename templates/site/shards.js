// The record's text comes in shards, as scripts, since a page opened from a file may fetch nothing else.
const arrived = {};
const requested = {};
window.recordData = (name, value) => (arrived[name] = value);
function load(name) {
  return (requested[name] ??= new Promise((resolve, reject) => {
    const onerror = () => {
      delete requested[name];
      reject(new Error(name));
    };
    document.head.append(make("script", { src: `search/${name}.js`, onload: () => resolve(arrived[name]), onerror }));
  }));
}

// These two must agree with the builder's.
function fold(text) {
  const fused = { ø: "o", ł: "l", đ: "d", ı: "i", æ: "ae", œ: "oe", ß: "ss", ς: "σ" };
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replace(/[øłđıæœßς]/g, (sign) => fused[sign]);
}
function crc32(text) {
  let crc = -1;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}
const address = (id) => `${id.split(".")[0]}.html${id.includes(".") ? `#${encodeURIComponent(id)}` : ""}`;
