// In a git repository: what is uncommitted, and committing it.
import { button, element, fill } from "../dom.js";
import { form } from "../forms.js";
import { dialog, say } from "../messages.js";
import { call } from "../server.js";

export const commitButton = button("", offerToCommit, { hidden: true });

let isAsking = false;
let mustAskAgain = false;

// In a large record git is slow, so it is asked once at a time and nothing waits for it.
export async function followGit() {
  mustAskAgain = isAsking;
  if (isAsking) return;
  isAsking = true;
  const uncommitted = await call("frame/uncommitted").catch(() => null);
  isAsking = false;
  commitButton.hidden = uncommitted === null;
  commitButton.disabled = !uncommitted?.count;
  fill(commitButton, uncommitted?.count ? `${uncommitted.count} uncommitted` : "All committed");
  if (mustAskAgain) followGit();
}

async function offerToCommit() {
  const { count, things, suggestion } = await call("frame/uncommitted");
  const lines = things.map(({ how, name }) => {
    return element("li", {}, element("span", { class: "mark" }, how), " ", name);
  });
  if (count > things.length) lines.push(element("li", {}, `and ${count - things.length} more`));
  const output = element("div", { role: "alert" });
  const message = { name: "message", label: "What was done", lines: 2, placeholder: suggestion };
  const committing = form({
    key: "commit",
    title: "The message of a commit",
    fields: [message],
    submit: "Commit",
    call: "frame/commit",
    request: (values) => ({ message: values.message.trim() || suggestion }),
    isRefused: (result) => {
      if (result.refused_with === null) return false;
      const printed = element("pre", { tabindex: 0 }, result.refused_with);
      fill(
        output,
        element("p", { class: "form-error" }, "Git refused the commit, and said:"),
        printed,
      );
      return true;
    },
    done: () => {
      node.close();
      say("Committed.");
    },
  });
  const explanation = element(
    "p",
    {},
    "All of this is saved in your files, but is not yet in git.",
  );
  const list = element("ul", { class: "changed-things", tabindex: 0 }, lines);
  const node = dialog("Commit", explanation, list, committing, output);
  committing.querySelector("textarea").focus();
}

// A commit that is made in a terminal changes none of the record's files.
addEventListener("focus", followGit);
