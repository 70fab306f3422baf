// The list of all that was typed and not saved, even if what it was about has gone.
import { nameOfChoice } from "../choices.js";
import { button, element, fill } from "../dom.js";
import { allDrafts, draftEvents, forgetDraft } from "../drafts.js";
import { dialog } from "../messages.js";
import { redraw } from "../router.js";

export const unsavedButton = button("", listDrafts, { class: "quiet", hidden: true });

export function followDrafts() {
  const number = allDrafts().length;
  unsavedButton.hidden = number === 0;
  fill(unsavedButton, `${number} not saved`);
}

function listDrafts() {
  const node = dialog("Typed, and not yet saved", allDrafts().map(sectionFor));

  function sectionFor(draft) {
    const texts = Object.entries(draft.values).filter(([name]) => name !== "kind_of_change");
    // Drafts may have come with somebody else's record, so the link must stay within the desk.
    const href = draft.place.startsWith("#") ? draft.place : "#";
    const link = { href, class: "button", onclick: () => node.close() };
    const discard = button("Discard", () => {
      forgetDraft(draft.id);
      section.remove();
      redraw();
    });
    const section = element(
      "section",
      { class: "draft" },
      element("h3", {}, draft.title),
      texts.map(([name, text]) => element("blockquote", {}, nameOfChoice(name, text))),
      element("p", { class: "actions" }, element("a", link, "Go there"), discard),
    );
    return section;
  }
}

draftEvents.addEventListener("changed", followDrafts);
