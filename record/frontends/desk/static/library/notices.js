// What a work's publisher has said since: a retraction, and the like.
import { count, element } from "../dom.js";
import { foldedForm } from "../folds.js";
import { say } from "../messages.js";
import { prose } from "../prose.js";

const KINDS = {
  retraction: "Retracted",
  concern: "Expression of concern",
  erratum: "Corrected by the publisher",
  reinstatement: "Reinstated",
};
const FIELDS = [
  { name: "kind", label: "What the publisher has said", options: Object.entries(KINDS) },
  { name: "issued", label: "When", placeholder: "2024-03", narrow: true },
  { name: "doi", label: "The notice’s own DOI", narrow: true },
  { name: "text", label: "The reason given", lines: 2 },
];

export function noticeKey(work) {
  return `notice ${work}`;
}

export function noticesOf(work) {
  return work.notices.map(({ kind, issued, text }) => {
    const heading = issued ? `${KINDS[kind]}, ${issued}. ` : `${KINDS[kind]}. `;
    const classes = kind === "retraction" ? "banner" : "banner concern";
    return element("p", { class: classes }, element("b", {}, heading), prose(text));
  });
}

export function noticeForm(work, name) {
  return foldedForm({
    key: noticeKey(work),
    title: `A publisher’s notice on ${name}`,
    fields: FIELDS,
    submit: "File it",
    call: "library/file-notice",
    request: (values) => ({ work, ...values }),
    done: (stale) => {
      const consequence = `${count(stale, "thing needs", "things need")} another look, under Check.`;
      say(stale > 0 ? `Filed. ${consequence}` : "Filed.");
    },
  });
}
