// Showing the screen that the address names, and drawing it again when the record changes.
//
// A screen's module exports `async draw(place)`, which returns what to show. `place` holds the
// parameters of the address. If it also exports `refresh(place)`, that is called at a change in
// place of `draw`, never during a drawing or another refresh. If it exports `shown(place)`, that is
// called once what it drew is on the page.
import { button, element, fill, refocus } from "./dom.js";
import { forgetScreenKeys } from "./keys.js";
import { Refusal, about } from "./server.js";
import { Turns } from "./turns.js";

const FIRST_SCREEN = "library";

const main = document.getElementById("main");
// Drawings take turns, since each moves the forms that are in use out of the one before it.
const drawings = new Turns();
let isDrawingDue = false;
let isArrivalDue = false;
// Refreshes take turns too, so that a slow one cannot put back what a later one replaced.
const refreshes = new Turns();
let isRefreshDue = false;
// The module that drew what is on the page.
let moduleOnShow = null;
// To move a field would break off a character that is being composed, as in Chinese.
let endOfComposing = Promise.resolve();
// While it is set, this module is shown whatever the address says.
let standIn = null;

// As in `addressOf("read", { work })`, for a link.
export function addressOf(screen, place = {}) {
  const given = Object.entries(place).filter(([, value]) => value !== undefined && value !== "");
  const parameters = new URLSearchParams(given).toString();
  return parameters ? `#${screen}?${parameters}` : `#${screen}`;
}

export function go(screen, place = {}) {
  location.hash = addressOf(screen, place);
}

// Changes the address without drawing, so that a reload comes back to the same place.
export function rememberPlace(place) {
  history.replaceState(null, "", addressOf(here().screen, place));
}

export function here() {
  const [name, parameters] = location.hash.slice(1).split("?");
  const screen = Object.hasOwn(about.screens, name) && name !== "frame" ? name : FIRST_SCREEN;
  return { screen, place: Object.fromEntries(new URLSearchParams(parameters)) };
}

export function setStandIn(module) {
  // What is on the page is then not the screen's, so the next drawing is an arrival.
  if (module !== standIn) delete main.dataset.screen;
  standIn = module;
}

export function arrive() {
  isArrivalDue = true;
  return redraw();
}

// Draws the screen again. The focus stays on the element that has the same id, and so does the
// scrolling of each element with an id and `data-scrolls`.
export function redraw() {
  if (isDrawingDue) return drawings.last;
  isDrawingDue = true;
  return drawings.take(show);
}

export function followRecord() {
  if (isRefreshDue) return refreshes.last;
  isRefreshDue = true;
  return refreshes.take(refresh);
}

async function refresh() {
  await endOfComposing;
  await drawings.untilAllHaveEnded();
  isRefreshDue = false;
  const { screen, place } = here();
  const isDrawn = main.dataset.screen === screen;
  return isDrawn && moduleOnShow.refresh ? moduleOnShow.refresh(place) : redraw();
}

function moduleOf(screen) {
  return standIn ?? import(`./screens/${screen}.js`);
}

async function show() {
  await endOfComposing;
  const isArrival = isArrivalDue;
  isDrawingDue = false;
  isArrivalDue = false;
  if (isArrival) forgetScreenKeys();
  const { screen, place } = here();
  const drawn = standIn ? "stand-in" : screen;
  const module = await moduleOf(screen);
  const focus = new FocusKeeper();
  let content;
  try {
    content = await module.draw(place);
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    return showRefusal(refusal);
  } finally {
    focus.stopFollowing();
  }
  const isNewScreen = isArrival || main.dataset.screen !== drawn;
  const scrolledTo = isNewScreen ? 0 : scrollY;
  const scrolling = isNewScreen ? [] : [...main.querySelectorAll("[data-scrolls]")];
  const scrollTops = scrolling.map((node) => [node.id, node.scrollTop]);
  main.dataset.screen = drawn;
  moduleOnShow = module;
  fill(main, content);
  for (const [id, top] of scrollTops) document.getElementById(id)?.scrollTo(0, top);
  document.title = `${main.querySelector("h1")?.textContent ?? about.screens[screen]} · The desk`;
  scrollTo(0, scrolledTo);
  if (isNewScreen) {
    (main.querySelector("[data-focus]") ?? main).focus({ preventScroll: true });
  } else {
    focus.restore();
  }
  module.shown?.(place);
}

document.addEventListener("compositionstart", () => {
  endOfComposing = new Promise((resolve) => {
    document.addEventListener("compositionend", resolve, { once: true });
    document.addEventListener("focusout", resolve, { once: true });
  });
});

function showRefusal(refusal) {
  delete main.dataset.screen;
  const heading = element("h1", {}, "This cannot be shown");
  const again = button("Try again", redraw);
  fill(
    main,
    element("section", { class: "empty" }, heading, element("p", {}, refusal.message), again),
  );
}

// An element loses the focus when it is moved into the new drawing, or replaced by it.
class FocusKeeper {
  constructor() {
    this.focused = document.activeElement;
    this.follow = (event) => (this.focused = event.target);
    document.addEventListener("focusin", this.follow);
  }

  stopFollowing() {
    document.removeEventListener("focusin", this.follow);
  }

  restore() {
    const { focused } = this;
    if (focused === document.body || focused === document.activeElement) return;
    if (!refocus(focused)) main.focus({ preventScroll: true });
  }
}
