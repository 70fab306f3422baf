// The grid of one idea's parts against the works that are in it, and those that are likeliest next.
import { element, emptyScreen, fill } from "../dom.js";
import { onKey } from "../keys.js";
import { pager, searchBox } from "../lists.js";
import { roleBadge } from "../paper/terms.js";
import { badges, prose, sentence } from "../prose.js";
import { addressOf, go, here, redraw, rememberPlace } from "../router.js";
import { call } from "../server.js";
import { enterGrid, followArrows } from "./moving.js";
import { lineBeneathNameOf, nameOf } from "./naming.js";

const MILLISECONDS_BETWEEN_LOOKS_AT_THE_INDEX = 3000;
const FEWEST_SUGGESTIONS = 8;

const search = searchBox("find-work", "Find any work by author or title");
// The suggestions that came last. Ranking is slow, so they serve until few of them are left.
let suggested = null;
// What is drawn: the `grid`, and the elements that the suggestions go into.
let drawn = null;
// The cell that was last opened. The person comes back to it.
let lastCell = {};

// On another screen the person may attach a paper or mend a work.
addEventListener("hashchange", () => {
  if (here().screen !== "compare") suggested = null;
});

export function rememberCell({ row, work, part }) {
  lastCell = { row, id: cellId(work, part), isDue: true };
}

export async function draw(place) {
  const request = {
    row: place.row ?? lastCell.row ?? "",
    words: place.words ?? "",
    page: Number(place.page ?? 1),
  };
  const { ideas, work_count: workCount, grid } = await call("compare/browse", request);
  const heading = element("h1", {}, "Compare");
  drawn = null;
  if (!grid) {
    return [heading, advice("There is no idea to compare yet", "ideas", "Write your first idea")];
  }
  if (workCount === 0) {
    return [heading, advice("There is no work yet", "library", "Add papers to the Library")];
  }

  lastCell.row = grid.row;
  const isSearch = Boolean(request.words.trim());
  drawn = {
    grid,
    isSearch,
    // All that the suggestions depend on, as far as this screen can tell.
    basis: JSON.stringify([grid.parts.map((part) => [part.id, part.statement]), workCount]),
    suggestions: element("tbody"),
    remarks: element("div", { class: "hint" }),
  };
  if (suggested?.basis === drawn.basis) drawSuggestions();
  onKey("ArrowDown", "Move into the grid. The arrows then move, and Enter opens a cell", enterGrid);
  const title = element("h1", {}, prose(grid.title));
  return element(
    "div",
    { class: "compare full-width" },
    element("div", { class: "compare-head" }, title, ideaChooser(ideas, grid.row), search()),
    element(
      "p",
      { class: "hint" },
      "Open a cell to judge that paper against that part. The arrow keys move between cells.",
    ),
    element("div", { class: "grid-frame" }, table(grid, isSearch)),
    pager(grid.paging, (page) => go("compare", { ...place, row: grid.row, page })),
    drawn.remarks,
  );
}

export async function shown(place) {
  if (!drawn) return;
  if (!place.row) rememberPlace({ ...place, row: drawn.grid.row });
  returnToLastCell();
  if (!drawn.isSearch && !hasEnoughSuggestions()) await suggest(drawn);
}

function hasEnoughSuggestions() {
  if (suggested?.basis !== drawn.basis || suggested.is_indexing) return false;
  const left = suggestionsLeft().length;
  if (suggested.is_cut_short) return left >= FEWEST_SUGGESTIONS;
  // A work that has left the grid, as by an undo, is due to be suggested again.
  return left + drawn.grid.paging.total >= suggested.worksOnShow;
}

// Since the suggestions came, some of their works may have been judged.
function suggestionsLeft() {
  const inTheGrid = new Set(drawn.grid.works);
  return suggested.works.filter(({ line }) => !inTheGrid.has(line.work.id));
}

export const refresh = redraw;

async function suggest(drawing) {
  const { row } = drawing.grid;
  if (suggested?.basis !== drawing.basis) {
    fill(drawing.suggestions, groupHeading("Looking for the likeliest works…"));
  }
  const suggestions = await call("compare/suggest", { row });
  const worksOnShow = suggestions.works.length + drawing.grid.paging.total;
  if (drawing.basis !== drawn?.basis) return;
  suggested = { basis: drawing.basis, worksOnShow, ...suggestions };
  if (drawing !== drawn) return;
  const focusedId = drawn.suggestions.contains(document.activeElement) && document.activeElement.id;
  drawSuggestions();
  if (focusedId) document.getElementById(focusedId)?.focus();
  returnToLastCell();
  if (!suggestions.is_indexing) return;
  setTimeout(
    () => drawing.suggestions.isConnected && suggest(drawing),
    MILLISECONDS_BETWEEN_LOOKS_AT_THE_INDEX,
  );
}

function returnToLastCell() {
  const cell = lastCell.isDue && document.getElementById(lastCell.id);
  if (!cell) return;
  lastCell.isDue = false;
  // The person may have gone on to something else while the suggestions came.
  if (document.activeElement.matches("main, body")) cell.focus();
}

function advice(heading, screen, label) {
  const purpose =
    "Here you say, for each paper and each part of an idea, whether the paper has it.";
  const link = element("a", { class: "button primary", href: addressOf(screen) }, label);
  return emptyScreen(heading, element("p", {}, purpose), element("p", {}, link));
}

function ideaChooser(ideas, row) {
  if (ideas.length < 2) return null;
  const options = ideas.map(([id, title]) =>
    element("option", { value: id, selected: id === row }, title),
  );
  // The address is not followed, since that would take the focus from a list that the arrows go through.
  const onchange = (event) => {
    rememberPlace({ row: event.target.value });
    redraw();
  };
  return element("label", {}, "Idea ", element("select", { id: "idea", onchange }, options));
}

function table(grid, isSearch) {
  const heads = grid.parts.map((part) => {
    const number = element(
      "span",
      { class: "part-number" },
      part.number ? `Part ${part.number}` : "The whole idea",
    );
    const answer = element("span", { class: `brief-answer ${part.state}` }, sentence(part.answer));
    return element(
      "th",
      { scope: "col" },
      number,
      element("span", { class: "part-words" }, prose(part.statement)),
      answer,
    );
  });
  const lines = grid.lines.map((line) => lineOf(line, []));
  let heading = lines.length > 0 && "Judged, cited or credited, the earliest first";
  if (isSearch)
    heading =
      lines.length > 0
        ? "Works that match"
        : "No work matches. Try fewer words, or add it in the Library.";
  const node = element(
    "table",
    { class: "grid", onkeydown: followArrows },
    element("thead", {}, element("tr", {}, element("th", { scope: "col" }, "Work"), heads)),
    element("tbody", {}, heading && groupHeading(heading), lines),
    drawn.suggestions,
  );
  node.style.setProperty("--parts", grid.parts.length);
  return node;
}

function drawSuggestions() {
  if (drawn.isSearch) return;
  const lines = suggestionsLeft().map((work) => lineOf(work.line, work.likely_for));
  fill(
    drawn.suggestions,
    lines.length > 0 && groupHeading("Not yet compared, the likeliest first"),
    lines,
  );
  const remarks = lines.length > 0 && [
    "Works are ranked by the words that they share with each part.",
    suggested.is_cut_short ? "To compare one that is not listed, find it above." : "",
    ...suggested.not_searched,
  ];
  fill(drawn.remarks, remarks && element("p", {}, remarks.join(" ")));
}

function groupHeading(text) {
  const attributes = { scope: "rowgroup", colspan: drawn.grid.parts.length + 1 };
  return element("tr", { class: "group" }, element("th", attributes, text));
}

function lineOf({ work, cells }, likelyFor) {
  const link = element("a", { href: addressOf("read", { work: work.id }) }, nameOf(work));
  const paper = work.paper !== "present" && element("span", { class: "no-paper" }, "no paper");
  const rest = element("span", { class: "work-title" }, lineBeneathNameOf(work));
  const head = element("th", { scope: "row" }, link, " ", badges(work.marks), paper, rest);
  const parts = drawn.grid.parts;
  return element(
    "tr",
    {},
    head,
    cells.map((cell, index) => cellOf(work, parts[index], cell, likelyFor)),
  );
}

function cellOf(work, part, cell, likelyFor) {
  const href = addressOf("compare", { row: drawn.grid.row, part: part.id, work: work.id });
  let content = [
    cell.roles.map((role) => roleBadge(role, { isFirst: cell.is_first })),
    badges(cell.marks),
  ];
  if (cell.roles.length === 0) {
    const isLikely = likelyFor.includes(part.id);
    content = element(
      "span",
      { class: isLikely ? "unjudged likely" : "unjudged" },
      isLikely ? "Likely: compare" : "Compare",
    );
  }
  return element(
    "td",
    {},
    element("a", { class: "cell", id: cellId(work.id, part.id), href }, content),
  );
}

function cellId(work, part) {
  return `cell-${work}-${part}`;
}
