// The frame around every screen: the menu, undo, and the list of keys.
import { button, element, fill } from "./dom.js";
import { onKeyEverywhere, tableOfKeys } from "./keys.js";
import { dialog, say } from "./messages.js";
import { addressOf, here } from "./router.js";
import { about, call } from "./server.js";

let status = {};

export async function drawFrame() {
  status = await call("frame/status");
  fill(document.getElementById("record-title"), status.title);
  undoButton.disabled = !status.last_act;
  undoButton.title = status.last_act;
  markScreenInMenu();
}

export function markScreenInMenu() {
  for (const link of document.getElementById("menu").children) {
    link.ariaCurrent = link.hash === addressOf(here().screen) ? "page" : null;
  }
}

async function undo() {
  const { last_act: act } = await call("frame/status");
  say(`Undone: ${await call("frame/undo", { act })}`);
}

function showKeys() {
  dialog("Keys", tableOfKeys());
}

const undoButton = button("Undo", undo);
const inMenu = Object.entries(about.screens).filter(([, title]) => title);
const links = inMenu.map(([name, title]) => element("a", { href: addressOf(name) }, title));
fill(document.getElementById("menu"), links);
fill(document.getElementById("frame-tools"), undoButton, button("Keys", showKeys));
document.getElementById("skip").addEventListener("click", () => document.getElementById("main").focus());
onKeyEverywhere("z", "Undo the last thing you did", undo);
onKeyEverywhere("?", "Show these keys", showKeys);
