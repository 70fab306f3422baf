// Saying that some of the record's files have errors, since what is shown may then be incomplete.
import { button, count, element, fill } from "../dom.js";
import { dialog } from "../messages.js";

const banner = element("p", { class: "banner concern", hidden: true });
document.getElementById("banners").append(banner);

export function showBrokenFiles(status) {
  banner.hidden = status.broken_count === 0;
  fill(
    banner,
    `${count(status.broken_count, "file has an error", "files have errors")}, `,
    "so something may be missing here. The rest can be used as usual. ",
    button("Show which", () => listFiles(status), { class: "quiet" }),
  );
}

function listFiles({ broken, broken_count: total }) {
  const lines = broken.map((file) => {
    const where = element("span", { class: "meta" }, `${file.path}, line ${file.line}`);
    return element("li", {}, `${file.about}: ${file.problem}`, element("br"), where);
  });
  const advice =
    "These were changed outside the desk. Mend them in a text editor, and the desk will follow.";
  const rest = total > broken.length && element("p", {}, `And ${total - broken.length} more.`);
  dialog("Files with errors", element("p", {}, advice), element("ul", {}, lines), rest);
}
