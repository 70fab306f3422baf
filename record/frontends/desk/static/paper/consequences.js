// Showing at once what a correction has made stale, and taking things back.
import { act } from "../acts.js";
import { button, count, element } from "../dom.js";
import { say } from "../messages.js";
import { addressOf } from "../router.js";

const MOST_NAMED = 8;

// Null if nothing went stale.
export function consequencesBanner(consequences) {
  const names = consequences?.names ?? [];
  if (names.length === 0) return null;
  const listed = names
    .slice(0, MOST_NAMED)
    .map((name) => element("li", {}, name[0].toUpperCase() + name.slice(1)));
  const more =
    names.length > MOST_NAMED && element("li", {}, `And ${names.length - MOST_NAMED} more`);
  const address = addressOf("check", { cause: consequences.cause });
  return element(
    "div",
    { class: "consequences", role: "status" },
    element("p", {}, `${count(names.length, "thing")} rested on that, and will need another look:`),
    element("ul", {}, listed, more),
    names.length > 1 && element("p", { class: "hint" }, "One answer may settle several of them."),
    element("a", { class: "button primary", id: "go-through", href: address }, "Go through them"),
  );
}

// `item` is a claim or a judgement. One that has a past asks why. `done` is given what went stale.
export function takeBackButton(item, noun, done) {
  const takeBack = () =>
    act({
      key: `take back ${item.id}`,
      title: `Take back this ${noun}`,
      submit: "Take it back",
      call: "read/drop",
      request: { item: item.id },
      basedOn: item.versions,
      done: (consequences) => {
        say(`The ${noun} is taken back. Press z to undo.`);
        done(consequences);
      },
    });
  return button("Take back", takeBack, { class: "quiet take-back", id: `take-back-${item.id}` });
}
