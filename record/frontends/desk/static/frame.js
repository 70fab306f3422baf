// The frame around every screen: the menu, undo, the list of keys, and what must be said first.
import { button, element, fill } from "./dom.js";
import { showBrokenFiles } from "./frame/broken.js";
import { commitButton, followGit } from "./frame/commit.js";
import "./frame/stopped.js";
import { followDrafts, unsavedButton } from "./frame/unsaved.js";
import { welcomeFor } from "./frame/welcome.js";
import { onKeyEverywhere, tableOfKeys } from "./keys.js";
import { dialog, say } from "./messages.js";
import { addressOf, go, here, setStandIn } from "./router.js";
import { Refusal, about, call, desk } from "./server.js";

const menu = document.getElementById("menu");
const undoButton = button("Undo", undo, { disabled: true });
const redoButton = button("Redo", redo, { hidden: true });

export async function drawFrame() {
  let status;
  try {
    status = await call("frame/status");
  } catch (refusal) {
    // The screen's own call is refused too, and shows why.
    if (refusal instanceof Refusal) return;
    throw refusal;
  }
  const welcome = welcomeFor(status);
  setStandIn(welcome);
  menu.hidden = welcome !== null;
  fill(document.getElementById("record-title"), status.title);
  document.getElementById("record-title").title = status.title;
  fill(document.getElementById("person"), status.person);
  undoButton.disabled = !status.last_act;
  undoButton.title = status.last_act;
  redoButton.hidden = !status.last_undone;
  redoButton.title = status.last_undone;
  markScreenInMenu();
  showBrokenFiles(status);
  followDrafts();
  followGit();
}

export function markScreenInMenu() {
  for (const link of menu.children) {
    link.ariaCurrent = link.hash === addressOf(here().screen) ? "page" : null;
  }
}

async function undo() {
  say(`Undone: ${await call("frame/undo")}`);
  desk.dispatchEvent(new Event("undone"));
}

async function redo() {
  say(`Done again: ${await call("frame/redo")}`);
  desk.dispatchEvent(new Event("redone"));
}

function showKeys() {
  const hint =
    "A key acts when you are not typing. Escape leaves a field, and Ctrl+Enter saves it.";
  dialog("Keys", tableOfKeys(), element("p", { class: "hint" }, hint));
}

// A screen's own keys may be any letter or digit, so the menu takes two: g, and then a digit.
function chooseScreen(names) {
  say(names.map((name, index) => `${index + 1} ${about.screens[name]}`).join(" · "));
  const listener = (event) => {
    const name = names[Number(event.key) - 1];
    if (!name) return;
    event.preventDefault();
    say("");
    go(name);
  };
  addEventListener("keydown", listener, { once: true, capture: true });
}

const inMenu = Object.keys(about.screens).filter((name) => about.screens[name]);
fill(
  menu,
  inMenu.map((name) => element("a", { href: addressOf(name) }, about.screens[name])),
);
fill(
  document.getElementById("frame-tools"),
  element("span", { id: "person", class: "meta" }),
  unsavedButton,
  commitButton,
  redoButton,
  undoButton,
  button("Keys", showKeys),
);
document.getElementById("skip").addEventListener("click", () => {
  document.getElementById("main").focus();
});
onKeyEverywhere("g", "Go to a screen, by its number", () => chooseScreen(inMenu));
onKeyEverywhere("z", "Undo the last thing you did", undo);
onKeyEverywhere("Z", "Redo what was undone", redo);
onKeyEverywhere("?", "Show these keys", showKeys);
