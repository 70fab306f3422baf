// The Share screen: what to take away on the left, and what it will look like on the right.
import { element, emptyScreen } from "../dom.js";
import { choice, stepWithKeys } from "../lists.js";
import { addressOf } from "../router.js";
import { call } from "../server.js";
import { manuscriptPane } from "../share/manuscript.js";
import { dayField, ideaChoices } from "../share/options.js";
import { takingPane } from "../share/taking.js";

// Each with its name, what it is, and whether it can be of chosen ideas and of a past day.
const OFFERS = {
  table: { name: "The table", about: "Works against the parts of each idea, with ticks.", ideas: true, day: true },
  prose: { name: "The prose", about: "A first draft of your related work.", ideas: true, day: true },
  bibliography: { name: "The bibliography", about: "The works, for citing.", ideas: true },
  site: { name: "The site", about: "The whole record, as web pages.", day: true },
  manuscript: { name: "Check a manuscript", about: "Set what you wrote against the record.", ideas: true },
};

export async function draw(place) {
  const what = Object.hasOwn(OFFERS, place.what) ? place.what : "table";
  const described = OFFERS[what];
  const wanted = {
    what,
    format: place.format ?? (["table", "prose"].includes(what) ? "docx" : ""),
    rows: described.ideas ? (place.rows ?? "") : "",
    as_of: described.day ? (place.as_of ?? "") : "",
  };
  const offer = await call("share/browse", wanted);
  const chosen = offer.ideas.map((idea) => idea.id).filter((id) => wanted.rows.split(",").includes(id));
  wanted.rows = chosen.join(",");
  stepWithKeys("thing to share");

  const choices = Object.entries(OFFERS).map(([key, { name, about }]) =>
    choice(key, key === what, { what: key }, [
      element("span", { class: "choice-title" }, name),
      element("span", { class: "meta" }, about),
    ]),
  );
  const side = element(
    "div",
    {},
    element("div", { class: "screen-head" }, element("h1", {}, "Share")),
    element("ul", { class: "choices" }, choices),
    described.day && dayField(wanted.as_of),
    described.ideas && ideaChoices(offer.ideas, chosen),
  );
  const title = element("h2", { class: "thing-title" }, described.name);
  const pane = element("div", { class: "chosen" }, title, paneFor(wanted, offer, chosen));
  return element("div", { class: "beside share" }, side, pane);
}

function paneFor(wanted, offer, chosen) {
  const { what } = wanted;
  if (["table", "prose"].includes(what) && offer.ideas.length === 0) {
    const why = "This says who had each part of your ideas first, so it needs an idea.";
    return firstStep("No ideas yet", why, "ideas", "Write an idea");
  }
  if (offer.work_count === 0 && (what !== "site" || offer.ideas.length === 0)) {
    return firstStep("No works yet", "This is made from the works in your library.", "library", "Add papers");
  }
  return what === "manuscript" ? manuscriptPane(chosen) : takingPane(wanted, offer);
}

function firstStep(heading, why, screen, label) {
  const link = element("a", { class: "button primary", href: addressOf(screen) }, label);
  return emptyScreen(heading, element("p", {}, why), link);
}
