// What stands above the card, and what stands in its place when there is none.
import { button, count, element, emptyScreen } from "../dom.js";
import { keyCap } from "../keys.js";
import { addressOf } from "../router.js";

const KINDS = [
  ["failed", "quotation not found", "quotations not found"],
  ["unchecked", "unchecked", "unchecked"],
  ["stale", "to look at again", "to look at again"],
  ["broken", "broken file", "broken files"],
];

export function head(deck) {
  const { position, total, counts, only, causes } = deck;
  const title = causes.length > 0 ? "What rested on it" : "Check";
  const progress = total > 0 && `${position.toLocaleString("en")} of ${total.toLocaleString("en")}`;
  const kinds = KINDS.filter(([kind]) => counts[kind] > 0);
  const links = kinds.map(([kind, noun, plural]) =>
    filterLink(kind, count(counts[kind], noun, plural), kind === only),
  );
  const isNarrowed = Boolean(only) || causes.length > 0;
  const filters = [filterLink("", "All", !isNarrowed), links];
  const steps = total > 1 && [
    button(["Back", keyCap("k")], () => deck.back(), { id: "card-back", class: "quiet line-end" }),
    button(["Skip", keyCap("j")], () => deck.skip(), { id: "card-skip", class: "quiet" }),
  ];
  return element(
    "header",
    { class: "check-head" },
    element("h1", {}, title),
    element("p", { class: "meta", id: "progress", role: "status" }, progress),
    steps,
    kinds.length > 0 && element("nav", { "aria-label": "What to check" }, filters),
  );
}

function filterLink(only, label, isChosen) {
  const href = addressOf("check", { only });
  return element("a", { href, id: `only-${only}`, "aria-current": isChosen && "true" }, label);
}

export function nothingLeft({ total, counts, causes, has_works: hasWorks }) {
  if (total > 0) return element("p", { class: "meta" }, "Fetching the next card…");
  const elsewhere = Object.values(counts).reduce((sum, number) => sum + number);
  const heading = causes.length > 0 ? "Nothing that rested on it is waiting" : "Nothing is waiting here";
  if (elsewhere > 0) {
    const others = `${count(elsewhere, "other card is", "other cards are")} waiting.`;
    return emptyScreen(heading, element("p", {}, others), onward("check", "Go on to those"));
  }
  const explanation =
    "A card appears here when an assistant writes something, when a quotation is not in its paper, " +
    "or when you correct something that other things rest on.";
  const next = hasWorks
    ? [onward("compare", "Compare more works"), element("a", { href: addressOf("share") }, "Share what you have")]
    : onward("library", "Add papers in the Library");
  const advice = [element("p", {}, explanation), element("p", { class: "actions" }, next)];
  return emptyScreen("Nothing to check", advice);
}

function onward(screen, label) {
  return element("a", { class: "button primary", href: addressOf(screen) }, label);
}
