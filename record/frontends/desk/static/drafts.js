// Words that were typed and are not yet saved.
//
// Each keystroke goes to the browser's storage, which works while the desk is stopped. A moment
// later it goes to the desk, whose copy is there for another port or another browser.
import { about, call, desk } from "./server.js";
import { Turns } from "./turns.js";

const MILLISECONDS_UNTIL_SENT = 250;
const HANDED_OVER = "#handed-over=";
const STORAGE_PREFIX = `draft ${about.record} `;

// Its "changed" event says that a draft has come or gone.
export const draftEvents = new EventTarget();

// By id. A draft with no values marks one that was forgotten, until the desk has been told.
const drafts = new Map();
const unsent = new Set();
const ownTab = nameOfThisTab();
let openTabs = new Set();
let timer;
const batches = new Turns();

export async function loadDrafts() {
  const locks = await navigator.locks.query();
  openTabs = new Set(locks.held.map((lock) => lock.name));
  for (const draft of await call("frame/drafts")) drafts.set(draft.id, draft);
  for (const draft of [...storedDrafts(), ...takeHandedOver()]) {
    const known = drafts.get(draft.id);
    if (known && known.typed_at > draft.typed_at) continue;
    drafts.set(draft.id, draft);
    if (!isInAnotherTab(draft)) unsent.add(draft.id);
  }
  sendDrafts();
}

// Those of this tab, and of tabs that have gone. The newest is first.
export function allDrafts() {
  const available = [...drafts.values()].filter(
    (draft) => hasWords(draft) && !isInAnotherTab(draft),
  );
  return available.sort((first, second) => second.typed_at - first.typed_at);
}

export function draftFor(form) {
  const candidates = allDrafts().filter((draft) => draft.form === form);
  return candidates.find((draft) => draft.tab === ownTab) ?? candidates[0];
}

// The draft has an `id`, `form`, `title`, `values` and `based_on`.
export function keepDraft(draft) {
  const wasThere = hasWords(drafts.get(draft.id));
  const kept = { ...draft, tab: ownTab, place: location.hash, typed_at: Date.now() };
  drafts.set(kept.id, kept);
  unsent.add(kept.id);
  clearTimeout(timer);
  timer = setTimeout(sendDrafts, MILLISECONDS_UNTIL_SENT);
  if (wasThere !== hasWords(kept)) draftEvents.dispatchEvent(new Event("changed"));
  try {
    localStorage.setItem(STORAGE_PREFIX + kept.id, JSON.stringify(kept));
  } catch {
    // The browser's storage is full, so the desk's copy must not wait.
    sendDrafts();
  }
}

// Makes a draft this tab's own, and returns its id. Two tabs may both find the draft of one that
// has gone, so each takes a copy, and neither can write over what the other goes on to type.
export function adoptDraft(draft) {
  const id = draft.tab === ownTab ? draft.id : crypto.randomUUID();
  keepDraft({ ...draft, id });
  if (id !== draft.id) forgetDraft(draft.id);
  return id;
}

export function forgetDraft(id) {
  if (!drafts.has(id)) return;
  keepDraft({ ...drafts.get(id), values: {} });
  sendDrafts();
}

// The end of an address that takes this place, and the drafts that were not sent, to another desk.
export function handOver() {
  const carried = [...unsent].map((id) => drafts.get(id));
  const parcel = JSON.stringify({ record: about.record, place: location.hash, carried });
  return HANDED_OVER + encodeURIComponent(parcel);
}

function takeHandedOver() {
  if (!location.hash.startsWith(HANDED_OVER)) return [];
  const parcel = decodeURIComponent(location.hash.slice(HANDED_OVER.length));
  const { record, place, carried } = JSON.parse(parcel);
  history.replaceState(null, "", place || "#");
  return record === about.record ? carried : [];
}

// One batch waits for another, so that an older text never overtakes a newer.
function sendDrafts() {
  batches.take(async () => {
    for (const id of [...unsent]) await send(drafts.get(id));
  });
}

async function send(draft) {
  try {
    await call(hasWords(draft) ? "frame/keep-draft" : "frame/forget-draft", draft);
  } catch {
    // It stays in the browser's storage, and is tried again with the next.
    return;
  }
  if (drafts.get(draft.id) !== draft) return;
  unsent.delete(draft.id);
  localStorage.removeItem(STORAGE_PREFIX + draft.id);
}

function storedDrafts() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(STORAGE_PREFIX));
  return keys.map((key) => JSON.parse(localStorage.getItem(key)));
}

function hasWords(draft) {
  return draft !== undefined && Object.keys(draft.values).length > 0;
}

function isInAnotherTab(draft) {
  return draft.tab !== ownTab && openTabs.has(draft.tab);
}

// A tab keeps its name through a reload. A duplicate starts with the same storage, but is another.
function nameOfThisTab() {
  const [navigation] = performance.getEntriesByType("navigation");
  if (navigation?.type !== "reload" || !sessionStorage.tab)
    sessionStorage.tab = crypto.randomUUID();
  return sessionStorage.tab;
}

// While this tab can save its drafts it holds a lock, which tells other tabs to leave them alone.
function holdDrafts() {
  navigator.locks.request(ownTab, () => {
    return new Promise((release) => desk.addEventListener("stopped", release, { once: true }));
  });
}

holdDrafts();
desk.addEventListener("resumed", () => {
  holdDrafts();
  sendDrafts();
});
