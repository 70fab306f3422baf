// Calling the desk, and hearing from it.
import { confirmed } from "./messages.js";
import { Turns } from "./turns.js";

const MILLISECONDS_BETWEEN_LOOKS = 500;
const STOPPED = "The desk has stopped, so nothing was saved. Your words are kept.";

// Its events are "changed", when the record may look different; "stopped" and "resumed"; and "undone"
// and "redone", when the person has done that in this tab.
export const desk = new EventTarget();
export const about = await (await fetch("about")).json();

let changesSeen = null;
let isStopped = false;
const lockedCalls = new Turns();

// Why a call was not done. It has a `message` in plain words, and perhaps a `field` and `needs`.
export class Refusal extends Error {
  constructor(refusal) {
    super(refusal.message);
    Object.assign(this, refusal);
  }
}

// Resolves to the result of a screen's call, such as "ideas/add", or rejects with a Refusal.
export async function call(name, request = {}) {
  try {
    return await postInTurn(name, JSON.stringify(request, wellFormed));
  } catch (refusal) {
    if (refusal.needs !== "folder" || !(await isFolderAllowed(refusal.folder))) throw refusal;
    return call(name, request);
  }
}

// Requests can reach the desk out of order, and an undo must not overtake its act. So a call that
// locks the record is sent once the last has been answered. The desk runs those singly in any case.
function postInTurn(name, body) {
  const send = () => post(`calls/${name}`, body);
  return about.locked_calls.includes(name) ? lockedCalls.take(send) : send();
}

// The address of a picture or a download that a screen declares among its `files`.
export function fileAddress(name, request = {}) {
  return `files/${name}?${new URLSearchParams(request)}`;
}

export async function post(address, body) {
  let response;
  try {
    response = await fetch(address, { method: "POST", body });
  } catch {
    throw new Refusal({ message: STOPPED });
  }
  // A desk that was started again has another secret, and refuses this page.
  if (response.status === 403) throw new Refusal({ message: STOPPED });
  if (!response.ok) {
    const message = "The desk failed at that. Your words are kept, and its terminal says more.";
    throw new Refusal({ message });
  }
  const answer = await response.json();
  noteChanges(answer.changes ?? changesSeen);
  if (answer.refusal) throw new Refusal(answer.refusal);
  return answer.result;
}

export async function followChanges() {
  try {
    const response = await fetch("changes");
    setStopped(!response.ok);
    if (response.ok) noteChanges(await response.json());
  } catch {
    setStopped(true);
  }
  setTimeout(followChanges, MILLISECONDS_BETWEEN_LOOKS);
}

function noteChanges(changes) {
  const isNews = changesSeen !== null && changes > changesSeen;
  changesSeen = Math.max(changesSeen, changes);
  // Whoever made the call goes first, so that a form is emptied before it is drawn again.
  if (isNews) setTimeout(() => desk.dispatchEvent(new Event("changed")));
}

function setStopped(stopped) {
  if (stopped === isStopped) return;
  isStopped = stopped;
  desk.dispatchEvent(new Event(stopped ? "stopped" : "resumed"));
}

// Half of a surrogate pair is no character, and would make the whole request unreadable.
function wellFormed(key, value) {
  return typeof value === "string" ? value.toWellFormed() : value;
}

// The answers about folders in this tab, so that calls made together ask one question.
const folderAnswers = new Map();

function isFolderAllowed(folder) {
  if (!folderAnswers.has(folder)) folderAnswers.set(folder, askAboutFolder(folder));
  return folderAnswers.get(folder);
}

async function askAboutFolder(folder) {
  const explanation = `This paper is outside your record, in ${folder}. May the desk show papers from there?`;
  const isAllowed = await confirmed("Open papers from this folder?", explanation, "Yes, show them");
  if (!isAllowed) return false;
  await call("frame/allow-folder", { folder });
  // The desk keeps a yes. Should it lose that, the question is put again.
  folderAnswers.delete(folder);
  return true;
}
