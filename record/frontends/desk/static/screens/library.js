// The Library screen: the works, or what a search found, beside one work or the ways to add more.
import { count, element } from "../dom.js";
import { keyCap, onKey } from "../keys.js";
import { addingPanel } from "../library/adding.js";
import { missingYears } from "../library/dating.js";
import { searchResults } from "../library/results.js";
import { shelf } from "../library/shelf.js";
import { foldReport, report } from "../library/uploading.js";
import { workInFull } from "../library/work.js";
import { moveTo, searchBox, stepWithKeys } from "../lists.js";
import { addressOf } from "../router.js";
import { call } from "../server.js";

const search = searchBox("search", "Search your works, notes and papers");
let lastChosenId;

export async function draw({ work, words, show, page }) {
  const isSearch = Boolean(words?.trim());
  const [library, chosen, found, sources] = await Promise.all([
    call("library/browse", { show, page }),
    work && call("library/open", { work }),
    isSearch && call("library/search", { words }),
    call("library/sources"),
  ]);
  if (library.work_count === 0) return emptyLibrary(sources);

  onKey("a", "Add works", showWaysToAdd);
  stepWithKeys("work");
  const chosenId = chosen?.brief?.id;
  if (chosenId && chosenId !== lastChosenId) foldReport();
  lastChosenId = chosenId;
  const asksForYears = !chosenId && (report.hasChildNodes() || show === "no-date");
  const addButton = { type: "button", id: "add-works", class: "primary", onclick: showWaysToAdd };
  return element(
    "div",
    { class: "beside library" },
    element(
      "section",
      { "aria-label": "Your works" },
      element(
        "div",
        { class: "screen-head" },
        element("h1", {}, "Library"),
        element("span", { class: "meta" }, count(library.work_count, "work")),
        chosenId && element("button", addButton, "Add works", keyCap("a")),
      ),
      !library.has_ideas && nextStep(),
      search(),
      isSearch ? searchResults(words, found, chosenId) : shelf(library, show, chosenId),
    ),
    element(
      "section",
      {
        class: "chosen",
        id: `panel-${chosenId ?? "adding"}`,
        "aria-label": chosenId ? "The chosen work" : "Add works",
        "data-scrolls": true,
      },
      report,
      asksForYears && missingYears(library.undated),
      chosenId
        ? workInFull(chosen)
        : [element("h2", { class: "thing-title" }, "Add works"), addingPanel(sources)],
    ),
  );
}

async function showWaysToAdd() {
  await moveTo({ work: undefined });
  document.getElementById("choose-files").focus();
}

function nextStep() {
  const link = element("a", { href: addressOf("ideas") }, "write down an idea of yours");
  return element(
    "p",
    { class: "next-step" },
    "Next, ",
    link,
    ", to see which of these had it first.",
  );
}

function emptyLibrary(sources) {
  return element(
    "section",
    { class: "empty library" },
    element("h1", {}, "Add the papers that you read"),
    element(
      "p",
      {},
      "Start with whatever you have. Each PDF finds its own entry in a bibliography.",
    ),
    report,
    addingPanel(sources),
  );
}
