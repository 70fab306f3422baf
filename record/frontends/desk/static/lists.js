// A list beside the one thing that is chosen from it.
import { button, element } from "./dom.js";
import { onKey } from "./keys.js";
import { here, redraw, rememberPlace } from "./router.js";

const MILLISECONDS_UNTIL_SEARCH = 250;

// Changes some of the address and draws again, with the list scrolled as it was.
export function moveTo(changes) {
  rememberPlace({ ...here().place, ...changes });
  return redraw();
}

// A member of the list. `changes` are for `moveTo`.
export function choice(id, isChosen, changes, ...content) {
  const attributes = {
    id: `choice-${id}`,
    class: "choice",
    type: "button",
    "aria-current": isChosen && "true",
    onclick: () => moveTo(changes),
  };
  return element("li", {}, element("button", attributes, content));
}

// The keys j and k choose the next and the previous, and o saves tabbing through the rest.
export function stepWithKeys(noun) {
  onKey("j", `The next ${noun}`, () => step(1));
  onKey("k", `The previous ${noun}`, () => step(-1));
  onKey("o", `Go over to the chosen ${noun}`, () => {
    document.querySelector(".chosen :is(a, button, input, textarea)")?.focus();
  });
}

function step(by) {
  const choices = [...document.querySelectorAll(".choice")];
  const present = choices.findIndex((node) => node.ariaCurrent === "true");
  const next = choices[present + by];
  next?.focus();
  next?.click();
}

// Makes a box whose words go into the address. It is made once, so that drawing loses no key.
export function searchBox(id, label) {
  let timer;
  // A result may be chosen before the search is due, and what it leads to is not to be drawn twice.
  addEventListener("hashchange", () => clearTimeout(timer));
  const box = element("input", {
    id,
    type: "search",
    class: "search-box",
    placeholder: label,
    "aria-label": label,
    oninput: () => {
      rememberPlace({ ...here().place, words: box.value, page: undefined });
      clearTimeout(timer);
      timer = setTimeout(redraw, MILLISECONDS_UNTIL_SEARCH);
    },
  });
  return () => {
    const words = here().place.words ?? "";
    if (box.value !== words) box.value = words;
    onKey("/", label, () => box.select());
    return box;
  };
}

// For `paging.Paging`. A list that fits one page gets nothing.
export function pager({ page, pages }, turnTo) {
  if (pages === 1) return null;
  return element(
    "nav",
    { class: "pager", "aria-label": "Pages of the list" },
    button("Previous", () => turnTo(page - 1), { id: "previous-page", disabled: page === 1 }),
    `Page ${page.toLocaleString("en")} of ${pages.toLocaleString("en")}`,
    button("Next", () => turnTo(page + 1), { id: "next-page", disabled: page === pages }),
  );
}
