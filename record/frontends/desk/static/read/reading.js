// A paper beside its notes: the summary, the claims, and what it was judged to have.
import { button, element } from "../dom.js";
import { hasUnsavedWords } from "../forms.js";
import { keyCap, onKey } from "../keys.js";
import { say } from "../messages.js";
import { Beside, abstractOf, markOfClaim } from "../paper/beside.js";
import { consequencesBanner, takeBackButton } from "../paper/consequences.js";
import { STRENGTHS, roleBadge } from "../paper/terms.js";
import { badges, prose } from "../prose.js";
import { addressOf, here, redraw, rememberPlace } from "../router.js";
import { call } from "../server.js";
import { paperOf } from "../viewer/viewer.js";
import {
  claimForm,
  keyOfClaim,
  keyOfNewClaim,
  keyOfSummary,
  newClaimForm,
  summaryForm,
} from "./writing.js";

const HOW_READ = {
  abstract: "read only the abstract",
  skim: "skimmed it",
  partial: "read parts of it",
  full: "read all of it",
};

const beside = new Beside("Notes");
const { viewer, panel } = beside;
// All that is known of the open work: its `reading`, the keys of the forms that are `unfolded`, and
// the `consequences` of the last act.
let open = null;

viewer.addEventListener("selected", () => {
  rememberHere({ selected: viewer.selection?.address });
  drawPanel();
  panel.querySelector(".new-claim")?.scrollIntoView({ block: "nearest" });
});
viewer.addEventListener(
  "turned",
  () => open?.isReady && rememberHere({ page: viewer.page, claim: "" }),
);
viewer.addEventListener("marked", () => showChosenClaim());

export async function draw({ work }) {
  const isWanted = beside.beginVisit();
  const [reading, paper] = await readingAndPaper(work);
  if (!isWanted()) return null;
  open = {
    isWanted,
    reading,
    work: reading.work.id,
    unfolded: new Set(),
    consequences: null,
    isReady: false,
  };
  viewer.open(open.work, paper);
  viewer.forgetSelection();
  viewer.bindKeys();
  onKey("Enter", "File the selected words as a claim", () =>
    panel.querySelector(".new-claim form")?.requestSubmit(),
  );
  onKey("c", "Write a claim in your own words", () => unfold(keyOfNewClaim(open.work)));
  onKey("j", "Next claim", () => stepThroughClaims(1));
  onKey("k", "Previous claim", () => stepThroughClaims(-1));
  onKey(
    "e",
    "Edit the claim that is shown",
    () => chosenClaim() && unfold(keyOfClaim(chosenClaim())),
  );
  onKey("w", "Write the summary", () => unfold(keyOfSummary(open.work)));
  drawPanel();
  return beside.node;
}

export async function shown({ page, claim, selected }) {
  const opened = open;
  beside.focusPagesUnlessTyping();
  viewer.showInstead(abstractOf(opened.reading.abstract));
  await viewer.setMarks(opened.reading.claims.map(markOfClaim));
  if (!opened.isWanted()) return;
  await viewer.goTo({ selected, showing: claim, page });
  if (!opened.isWanted()) return;
  opened.isReady = true;
  showChosenClaim();
}

export async function refresh() {
  if (!beside.node.isConnected || !open.isWanted()) return redraw();
  const opened = open;
  const [reading, paper] = await readingAndPaper(opened.work);
  if (!opened.isWanted()) return;
  opened.reading = reading;
  viewer.open(opened.work, paper);
  drawPanel();
  await viewer.setMarks(reading.claims.map(markOfClaim));
  // Only now is it known which claims can be shown on the page.
  if (opened.isWanted()) drawPanel();
}

// Neither is shown until both have come, so that no words are filed under another work.
function readingAndPaper(work) {
  return Promise.all([call("read/open", { work }), paperOf(work)]);
}

// While another work is on its way, the address is already that work's.
function rememberHere(changes) {
  if (beside.node.isConnected && open.isWanted()) rememberPlace({ ...here().place, ...changes });
}

function chosenClaim() {
  return open.reading.claims.find((claim) => claim.id === viewer.shownKey);
}

function chooseClaim(claim) {
  viewer.show(claim.id);
  showChosenClaim();
}

function showChosenClaim() {
  drawPanel();
  panel.querySelector(".claim-card.on-show")?.scrollIntoView({ block: "nearest" });
}

function stepThroughClaims(step) {
  const { claims } = open.reading;
  const next = claims[claims.indexOf(chosenClaim()) + step];
  if (next) chooseClaim(next);
}

function isUnfolded(key) {
  return open.unfolded.has(key) || hasUnsavedWords(key);
}

function unfold(key) {
  open.unfolded.add(key);
  drawPanel();
  const holder = panel.querySelector(`[data-form="${CSS.escape(key)}"]`);
  holder.querySelector("textarea").focus();
  holder.scrollIntoView({ block: "nearest" });
}

// What a form does when it is saved or discarded.
function endingsOf(key, message) {
  const fold = () => {
    open.unfolded.delete(key);
    if (key === keyOfNewClaim(open.work)) viewer.clearSelection();
    drawPanel();
  };
  const done = (result) => {
    say(message);
    fold();
    showConsequences(result);
  };
  return { cancel: fold, done };
}

function showConsequences(consequences) {
  open.consequences = consequences;
  drawPanel();
  panel.querySelector(".consequences")?.scrollIntoView({ block: "nearest" });
  panel.querySelector(".consequences a")?.focus();
}

function drawPanel() {
  const { reading } = open;
  const { title, label, year, marks } = reading.work;
  beside.redrawPanel(() => [
    element("h1", {}, prose(title)),
    element("p", { class: "work-title" }, label || year, " ", badges(marks)),
    consequencesBanner(open.consequences),
    summary(reading),
    claims(reading),
    judgements(reading),
    reading.notes
      .flatMap((note) => note.sections)
      .map(([heading, text]) => [element("h2", {}, heading), prose(text)]),
  ]);
}

function sectionHead(title, ...controls) {
  return element("div", { class: "panel-section" }, element("h2", {}, title), controls);
}

function summary(reading) {
  const key = keyOfSummary(open.work);
  const own = reading.notes.find((note) => note.is_own);
  const label = [own?.values.summary ? "Edit" : "Write", keyCap("w")];
  const edit =
    !isUnfolded(key) && button(label, () => unfold(key), { class: "quiet", id: "edit-summary" });
  const onShow = reading.notes.filter((note) => !(note.is_own && isUnfolded(key)));
  return [
    sectionHead("Summary", edit),
    onShow.map((note) => {
      const credit = `${note.by || "You"} ${HOW_READ[note.values.depth]}.`;
      return element(
        "div",
        { class: "summary-shown" },
        prose(note.summary),
        element("p", { class: "hint" }, credit),
      );
    }),
    isUnfolded(key) &&
      element("div", { "data-form": key }, summaryForm(reading, endingsOf(key, "Saved."))),
  ];
}

function claims(reading) {
  const key = keyOfNewClaim(open.work);
  // While a claim is being edited, selected words are offered to that one.
  const isEditing = reading.claims.some((claim) => isUnfolded(keyOfClaim(claim)));
  const isWriting = isUnfolded(key) || (viewer.selection !== null && !isEditing);
  const add =
    !isWriting &&
    button(["Add", keyCap("c")], () => unfold(key), { class: "quiet", id: "add-claim" });
  const advice = viewer.paper.has_text
    ? "Select words on the page to file them as a claim."
    : "Add what the work claims, in your own words.";
  return [
    sectionHead("Claims", add),
    isWriting &&
      element(
        "div",
        { class: "new-claim", "data-form": key },
        newClaimForm(reading, viewer, endingsOf(key, "Claim filed. Press z to undo.")),
      ),
    !isWriting && reading.claims.length === 0 && element("p", { class: "hint" }, advice),
    reading.claims.map(claimCard),
  ];
}

function claimCard(claim) {
  const key = keyOfClaim(claim);
  const attributes = {
    class: claim === chosenClaim() ? "claim-card on-show" : "claim-card",
    "data-form": key,
  };
  if (isUnfolded(key))
    return element("article", attributes, claimForm(claim, viewer, endingsOf(key, "Saved.")));

  const { quote, support, strength } = claim.values;
  const isOnThePage = viewer.marks.some((mark) => mark.key === claim.id && mark.spans.length > 0);
  const grade = strength !== "ungraded" && new Map(STRENGTHS).get(strength);
  const facts = [claim.is_inference && "An inference", grade, claim.by].filter(Boolean);
  const edit = () => {
    viewer.show(claim.id);
    unfold(key);
  };
  const where = isOnThePage
    ? button(`Show ${support || "it"}`, () => chooseClaim(claim), {
        class: "quiet",
        id: `show-${claim.id}`,
      })
    : support && element("span", {}, support);
  return element(
    "article",
    attributes,
    !claim.only_quotes && prose(claim.statement),
    quote && element("blockquote", { class: claim.only_quotes && "alone" }, quote),
    element(
      "p",
      { class: "judgement-line" },
      where,
      element("span", {}, facts.join(" · ")),
      badges(claim.marks),
      element(
        "span",
        { class: "line-end" },
        button("Edit", edit, { class: "quiet", id: `edit-${claim.id}` }),
        takeBackButton(claim, "claim", showConsequences),
      ),
    ),
  );
}

function judgements({ judged, work, search_words: words }) {
  const lines = judged.map(({ part, statement, judgement }) => {
    const link = element(
      "a",
      { href: addressOf("compare", { part, work: work.id }) },
      prose(statement),
    );
    return element(
      "p",
      { class: "judged-part" },
      roleBadge(judgement.role),
      " ",
      link,
      " ",
      badges(judgement.marks),
    );
  });
  const compare = element(
    "a",
    { href: addressOf("compare", { words }) },
    "Compare it with an idea",
  );
  return [
    sectionHead("Against your ideas"),
    lines,
    element("p", { class: "panel-links" }, compare),
  ];
}
