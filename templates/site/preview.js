// A preview of what a link names, shown while the link is pointed at or has the focus.
/* global make, load, crc32 */

// A preview shows this many characters of the text.
const PREVIEW_LENGTH = 320;
// Milliseconds to wait, so that passing over a link loads nothing.
const PREVIEW_DELAY = 200;

const preview = make("div", { className: "preview", id: "preview", role: "tooltip", hidden: true });
// The link that is pointed at or has the focus, if any.
let previewed = null;

function idOfLink(link) {
  if (link.hash) {
    return decodeURIComponent(link.hash.slice(1));
  }
  const file = link.pathname.split("/").pop();
  return file.replace(".html", "");
}

/** What the search's data holds for an id, or undefined. */
async function loadPassage(id) {
  const { shards } = await load("index");
  const [entry] = id.split(".");
  const passages = await load(crc32(entry) % shards);
  return passages.find(([passageId]) => passageId === id);
}

function fillPreview([id, kind, title, body]) {
  let details = `${id} · ${kind}`;
  const isPastPage = document.querySelector("[data-day]") !== null;
  if (isPastPage) {
    details += " · as it is today";
  }
  const text = body.length > PREVIEW_LENGTH ? `${body.slice(0, PREVIEW_LENGTH)}…` : body;
  preview.replaceChildren(
    make("p", { className: "meta" }, details),
    make("p", {}, make("strong", {}, title)),
    make("p", {}, text),
  );
}

/** Below the link if it fits there and otherwise above, and clear of the window's sides. */
function placePreview(link) {
  const box = link.getBoundingClientRect();
  const rightmost = innerWidth - preview.offsetWidth - 20;
  const left = Math.max(4, Math.min(box.left, rightmost));
  const fitsBelow = box.bottom + preview.offsetHeight <= innerHeight;
  const top = fitsBelow ? box.bottom : box.top - preview.offsetHeight;
  preview.style.left = `${scrollX + left}px`;
  preview.style.top = `${scrollY + top}px`;
}

async function showPreview(link) {
  if (previewed !== link) {
    return;
  }
  // A preview that cannot be loaded is simply not shown.
  const passage = await loadPassage(idOfLink(link)).catch(() => undefined);
  // The reader may have moved on while it loaded.
  if (!passage || previewed !== link) {
    return;
  }
  fillPreview(passage);
  preview.hidden = false;
  link.setAttribute("aria-describedby", "preview");
  placePreview(link);
}

/** Hides any preview, and shows that of `link` after a moment unless it is null. */
function switchPreview(link) {
  if (link === previewed) {
    return;
  }
  previewed?.removeAttribute("aria-describedby");
  previewed = link;
  preview.hidden = true;
  if (link) {
    setTimeout(() => showPreview(link), PREVIEW_DELAY);
  }
}

function previewWhatIsPointedAt(event) {
  if (!preview.contains(event.target)) {
    switchPreview(event.target.closest("a.ref"));
  }
}

document.querySelector("main").append(preview);
document.addEventListener("mouseover", previewWhatIsPointedAt);
document.addEventListener("focusin", previewWhatIsPointedAt);
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    switchPreview(null);
  }
});
