// One cell of the grid: the paper at its likeliest passages, beside the part that it is judged against.
import { button, element } from "../dom.js";
import { keyCap, onKey } from "../keys.js";
import { yearForm } from "../library/dating.js";
import { say } from "../messages.js";
import { Beside, abstractOf, markOfClaim } from "../paper/beside.js";
import { consequencesBanner, takeBackButton } from "../paper/consequences.js";
import { ROLES, roleBadge } from "../paper/terms.js";
import { badges, prose, sentence } from "../prose.js";
import { addressOf, go, here, redraw, rememberPlace } from "../router.js";
import { call } from "../server.js";
import { paperOf } from "../viewer/viewer.js";
import { judgingForm } from "./judging.js";
import { lineBeneathNameOf, nameOf } from "./naming.js";

const beside = new Beside("Your judgement");
const { viewer } = beside;
// All that is known of the open cell: the `cell` itself, its `passages`, and the `consequences` of
// the last act.
let open = null;

viewer.addEventListener("selected", () => {
  if (!beside.node.isConnected || !open.isWanted()) return;
  rememberPlace({ ...here().place, selected: viewer.selection?.address });
  drawPanel();
});

export async function draw({ work, part }) {
  const isWanted = beside.beginVisit();
  const [cell, paper] = await cellAndPaper(work, part);
  if (!isWanted()) return null;
  open = { isWanted, cell, work: cell.line.work.id, passages: null, consequences: null };
  viewer.open(open.work, paper);
  // Words that were selected for one part must not become evidence for another.
  viewer.forgetSelection();
  viewer.bindKeys();
  onKey("j", "Next likely passage", () => stepThroughPassages(1));
  onKey("k", "Previous likely passage", () => stepThroughPassages(-1));
  onKey("]", "Next part", () => goToPart(1));
  onKey("[", "Previous part", () => goToPart(-1));
  onKey("b", "Back to the grid", () => go("compare", { row: cell.row }));
  drawPanel();
  return beside.node;
}

export async function shown(place) {
  const opened = open;
  const { work, cell } = opened;
  beside.focusPagesUnlessTyping();
  viewer.showInstead(abstractOf(cell.abstract));
  opened.passages = viewer.paper.has_text
    ? await call("compare/passages", { work, part: cell.part })
    : [];
  if (!opened.isWanted()) return;
  await viewer.setMarks(marksOf(opened));
  if (!opened.isWanted()) return;
  await viewer.goTo({ selected: place.selected });
  if (!opened.isWanted()) return;
  // A cell that is judged opens at its evidence.
  const keys = viewer.selection
    ? []
    : [...cell.judgements.flatMap((judgement) => judgement.claims), 0];
  for (const key of keys) {
    if (await viewer.show(key)) break;
  }
  drawPanel();
}

export async function refresh() {
  if (!beside.node.isConnected || !open.isWanted()) return redraw();
  const opened = open;
  const [cell, paper] = await cellAndPaper(opened.work, opened.cell.part);
  if (!opened.isWanted()) return;
  opened.cell = cell;
  viewer.open(opened.work, paper);
  drawPanel();
  await viewer.setMarks(marksOf(opened));
}

// Neither is shown until both have come, so that no words become evidence for another work.
function cellAndPaper(work, part) {
  return Promise.all([call("compare/cell", { work, part }), paperOf(work)]);
}

// A passage's key is its place in the order of likelihood.
function marksOf({ cell, passages }) {
  const claims = cell.claims.map(markOfClaim);
  const likely = (passages ?? []).map((span, key) => ({ key, tone: "passage", span }));
  // Later marks are painted over earlier ones.
  return [...likely, ...claims];
}

function stepThroughPassages(step) {
  const total = open.passages?.length;
  if (!total) return;
  const isAtAPassage = typeof viewer.shownKey === "number";
  showPassage(isAtAPassage ? (viewer.shownKey + step + total) % total : 0);
}

function showPassage(index) {
  viewer.show(index);
  drawPanel();
}

function partBeside(step) {
  const { parts, part } = open.cell;
  return parts[parts.findIndex((candidate) => candidate.id === part) + step];
}

function addressOfPart(part) {
  return addressOf("compare", { row: open.cell.row, part: part.id, work: open.work });
}

function goToPart(step) {
  if (partBeside(step)) location.hash = addressOfPart(partBeside(step));
}

function drawPanel() {
  const { cell } = open;
  const part = partBeside(0);
  beside.redrawPanel(() => [
    heading(cell),
    partTabs(cell),
    element("p", { class: "part-in-question" }, prose(part.statement)),
    cell.judgements.length > 0 && outcome(cell, part),
    consequencesBanner(open.consequences),
    evidence(),
    judgingForm(cell, viewer, { done: (result) => judged(cell, result), cancel: drawPanel }),
  ]);
}

function heading({ row, title, line: { work } }) {
  const back = element(
    "a",
    { id: "back", href: addressOf("compare", { row }) },
    "← ",
    prose(title),
    " ",
    keyCap("b"),
  );
  const read = element(
    "a",
    { id: "read", href: addressOf("read", { work: work.id }) },
    "Its notes",
  );
  return [
    element("p", { class: "panel-links" }, back, read),
    element("h1", {}, nameOf(work), " ", badges(work.marks)),
    element("p", { class: "work-title" }, lineBeneathNameOf(work)),
  ];
}

function partTabs({ parts, part: current, line }) {
  if (parts.length < 2) return null;
  const tabs = parts.map((part, index) => {
    const attributes = {
      id: `tab-${part.id}`,
      href: addressOfPart(part),
      "aria-current": part.id === current && "page",
    };
    const tick =
      line.cells[index].roles.length > 0 &&
      element("span", { role: "img", "aria-label": "judged" }, " ✓");
    return element("a", attributes, `Part ${part.number}`, tick);
  });
  return element("nav", { class: "part-tabs", "aria-label": "Parts of the idea" }, tabs);
}

function outcome(cell, part) {
  const next = partBeside(1);
  const href = next ? addressOfPart(next) : addressOf("compare", { row: cell.row });
  const label = next ? ["Next part", keyCap("]")] : ["Back to the grid", keyCap("b")];
  const onward = element("a", { id: "onward", class: "button", href }, label);
  return element(
    "div",
    { class: "outcome" },
    cell.judgements.map((judgement) => judgementOf(judgement, cell)),
    element(
      "div",
      { class: "outcome-foot" },
      element("p", { class: `brief-answer ${part.state}` }, sentence(part.answer)),
      onward,
    ),
    cell.undated &&
      yearForm(cell.undated.work, cell.undated.versions, "When was it published?"),
  );
}

function judgementOf(judgement, cell) {
  const scope = judgement.is_of_several_parts && "for the whole idea";
  const credit = [scope, judgement.by && `by ${judgement.by}`].filter(Boolean).join(", ");
  const check =
    judgement.marks.length > 0 && element("a", { href: addressOf("check") }, "Check it");
  const claims = cell.claims.filter((claim) => judgement.claims.includes(claim.id));
  return [
    element(
      "p",
      { class: "judgement-line" },
      roleBadge(judgement.role),
      badges(judgement.marks),
      credit && element("span", {}, credit),
      check,
      takeBackButton(judgement, "judgement", showConsequences),
    ),
    claims.map((claim) =>
      element("div", { class: "grounds" }, prose(claim.statement), badges(claim.marks)),
    ),
    judgement.credits.length > 0 &&
      element("p", { class: "judgement-line" }, `It credits ${judgement.credits.join("; ")}`),
  ];
}

function evidence() {
  const { selection, paper } = viewer;
  if (selection) {
    const clear = button("Clear", () => viewer.clearSelection(), { class: "quiet" });
    const caption = element(
      "p",
      { class: "panel-label" },
      `Your evidence, from page ${selection.label}`,
      clear,
    );
    return element(
      "div",
      { class: "evidence" },
      caption,
      element("blockquote", { tabindex: 0 }, selection.quote),
    );
  }
  if (!paper.has_text) return null;
  // This keeps the place, so that the roles do not move from under the pointer.
  if (!open.passages) {
    const waiting = element("p", { class: "hint" }, "Looking for the likeliest passages…");
    return element("div", { class: "evidence" }, waiting);
  }
  const buttons = open.passages.map(([page], index) => {
    const attributes = {
      id: `passage-${index}`,
      "aria-pressed": String(viewer.shownKey === index),
    };
    return button(`p. ${paper.labels[page - 1]}`, () => showPassage(index), attributes);
  });
  const passages =
    buttons.length > 0
      ? ["Likeliest passages ", keyCap("j"), buttons]
      : "No passage shares this part’s words.";
  return element(
    "div",
    { class: "evidence" },
    element("p", { class: "panel-label passage-buttons" }, passages),
    element("p", { class: "hint" }, "Select the words that show it, if any do. Then choose:"),
  );
}

function judged(cell, { role, has_changed: hasChanged, consequences }) {
  const { label } = ROLES.get(role);
  say(
    hasChanged
      ? `Recorded: ${label.toLowerCase()}. Press z to undo.`
      : `“${label}” is what your record says already.`,
  );
  // The person may have gone on to another cell, and selected words for that.
  if (cell.part === open.cell.part && cell.line.work.id === open.work) viewer.clearSelection();
  showConsequences(consequences);
}

function showConsequences(consequences) {
  open.consequences = consequences;
  drawPanel();
}
