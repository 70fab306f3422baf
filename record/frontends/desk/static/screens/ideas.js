// The Ideas screen: the list of ideas, beside the one that is chosen.
import { button, element } from "../dom.js";
import { isUnfolded, unfold } from "../folds.js";
import { NEW_IDEA, firstIdeaForm, newIdeaForm } from "../ideas/new.js";
import { ideaInFull } from "../ideas/idea.js";
import { stateBar } from "../ideas/states.js";
import { keyCap, onKey } from "../keys.js";
import { choice, moveTo, pager, searchBox, stepWithKeys } from "../lists.js";
import { prose } from "../prose.js";
import { here, rememberPlace } from "../router.js";
import { call } from "../server.js";

// A shorter list needs no search.
const LEAST_IDEAS_TO_SEARCH = 8;

const search = searchBox("find-idea", "Find an idea");

export async function draw({ row, words, page }) {
  const ideas = await call("ideas/browse", { row, words, page });
  if (!ideas.has_ideas) return noIdeas();
  onKey("n", "Write a new idea", writeNewIdea);
  stepWithKeys("idea");
  const isWriting = !row && isUnfolded(NEW_IDEA);
  const chosen = isWriting ? null : ideas.chosen;
  const detail = isWriting ? newIdeaForm() : chosen && ideaInFull(chosen, ideas.has_works);
  return element(
    "div",
    { class: "beside ideas" },
    element(
      "section",
      { "aria-label": "Your ideas" },
      element(
        "div",
        { class: "screen-head" },
        element("h1", {}, "Ideas"),
        button(["New idea", keyCap("n")], writeNewIdea, { id: "new-idea", class: "primary" }),
      ),
      (words || ideas.paging.total >= LEAST_IDEAS_TO_SEARCH) && search(),
      listOf(ideas, chosen),
      pager(ideas.paging, (number) => moveTo({ page: number, row: undefined })),
    ),
    element("section", { class: "chosen", "aria-label": "The chosen idea" }, detail),
  );
}

function writeNewIdea() {
  rememberPlace({ ...here().place, row: undefined });
  unfold(NEW_IDEA);
}

function listOf({ listed }, chosen) {
  if (listed.length === 0) return element("p", { class: "hint" }, "No idea has those words.");
  const choices = listed.map((idea) => {
    const title = element("span", { class: "choice-title" }, prose(idea.title));
    const standing = idea.is_dropped
      ? element("span", { class: "meta" }, "dropped")
      : stateBar(idea.states);
    return choice(idea.id, idea.id === chosen?.id, { row: idea.id }, title, standing);
  });
  return element("ul", { class: "choices" }, choices);
}

function noIdeas() {
  const advice =
    "An idea is something that you hope is new. Split it into parts that a paper could have or " +
    "lack, and the desk will keep track of who had each part first.";
  return element(
    "section",
    { class: "empty" },
    element("h1", {}, "Write your first idea"),
    element("p", {}, advice),
    firstIdeaForm(),
  );
}
