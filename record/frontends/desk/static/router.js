// Showing the screen that the address names, and drawing it again when the record changes.
//
// A screen's module exports `async draw(place)`, which returns what to show. `place` holds the
// parameters of the address. If it also exports `refresh(place)`, that is called at a change in
// place of `draw`. If it exports `shown(place)`, that is called once what it drew is on the page.
import { button, element, fill } from "./dom.js";
import { forgetScreenKeys } from "./keys.js";
import { Refusal, about } from "./server.js";

const FIRST_SCREEN = "library";

const main = document.getElementById("main");
// Counts the drawings, so that a slow one cannot replace a later.
let drawings = 0;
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

export async function arrive() {
  forgetScreenKeys();
  await show({ isArrival: true });
}

// Draws the screen again. The focus stays on the element that has the same id.
export function redraw() {
  return show({ isArrival: false });
}

export async function followRecord() {
  const { screen, place } = here();
  const module = await moduleOf(screen);
  const isDrawn = main.dataset.screen === screen;
  return module.refresh && isDrawn ? module.refresh(place) : redraw();
}

function moduleOf(screen) {
  return standIn ?? import(`./screens/${screen}.js`);
}

async function show({ isArrival }) {
  const drawing = ++drawings;
  const { screen, place } = here();
  const module = await moduleOf(screen);
  const focus = new FocusKeeper();
  let content;
  try {
    content = await module.draw(place);
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    if (drawing === drawings) showRefusal(refusal);
    return;
  } finally {
    focus.stopFollowing();
  }
  if (drawing !== drawings) return;
  const isNewScreen = isArrival || main.dataset.screen !== screen;
  const scrolledTo = isNewScreen ? 0 : scrollY;
  main.dataset.screen = screen;
  fill(main, content);
  document.title = `${main.querySelector("h1")?.textContent ?? about.screens[screen]} · The desk`;
  scrollTo(0, scrolledTo);
  if (isNewScreen) {
    (main.querySelector("[data-focus]") ?? main).focus({ preventScroll: true });
  } else {
    focus.restore();
  }
  module.shown?.(place);
}

function showRefusal(refusal) {
  delete main.dataset.screen;
  const heading = element("h1", {}, "This cannot be shown");
  const again = button("Try again", redraw);
  fill(main, element("section", { class: "empty" }, heading, element("p", {}, refusal.message), again));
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
    const successor = focused.isConnected ? focused : document.getElementById(focused.id);
    (successor ?? main).focus({ preventScroll: true });
  }
}
