// Sending files to the desk, and showing what came of them.
import { button, count, element, fill } from "../dom.js";
import { redraw } from "../router.js";
import { Refusal, call, post } from "../server.js";

const MILLISECONDS_BETWEEN_LOOKS = 400;
const MEGABYTE = 1024 * 1024;

// It stays the same element, so that a report outlasts the drawing that its import causes.
export const report = element("div", { class: "import-report", role: "status" });
let isBusy = false;

// With a work, the one file becomes its paper.
export async function takeFiles(files, work = undefined) {
  if (isBusy)
    throw new Refusal({
      message: "Wait until the files before these are in, and drop them again.",
    });
  isBusy = true;
  try {
    const { uploads, refused } = await upload(files);
    let result = { added: 0, matched: 0, skipped: 0, problems: [], guesses: [], filed: [] };
    if (uploads.length > 0)
      result = await withProgress(call("library/take-uploads", { uploads, work }));
    result.skipped += refused.length;
    result.problems.unshift(...refused);
    showReport(result, { isOfOnePaper: Boolean(work) });
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    fill(report, element("p", { class: "form-error" }, refusal.message), dismissButton());
  } finally {
    isBusy = false;
  }
}

async function upload(files) {
  const { upload_megabytes: limit } = await call("library/sources");
  const uploads = [];
  const refused = [];
  for (const [index, file] of files.entries()) {
    showProgress("Copying", index, files.length);
    if (file.size > limit * MEGABYTE) {
      refused.push({ where: file.name, text: `It is larger than the limit of ${limit} MB.` });
    } else {
      uploads.push(await post(`upload?${new URLSearchParams({ name: file.name })}`, file));
    }
  }
  return { uploads, refused };
}

async function withProgress(job) {
  let isDone = false;
  showProgress("Reading", 0, 0);
  const timer = setInterval(async () => {
    const { done, total } = await call("frame/progress");
    if (!isDone) showProgress("Reading", done, total);
  }, MILLISECONDS_BETWEEN_LOOKS);
  try {
    return await job;
  } finally {
    isDone = true;
    clearInterval(timer);
  }
}

function showProgress(verb, done, total) {
  const bar = element("progress", {
    "aria-label": verb,
    max: total || null,
    value: total ? done : null,
  });
  fill(report, element("p", {}, `${verb}… `, bar));
}

export function showReport(result, { isOfOnePaper = false } = {}) {
  const headline = isOfOnePaper && !result.skipped ? "The paper is attached." : tally(result);
  fill(
    report,
    element("p", {}, element("b", {}, headline)),
    remarks(`${count(result.problems.length, "thing")} to look at`, result.problems, true),
    remarks("What was guessed, and is worth a check", result.guesses),
    remarks("What became of each PDF", result.filed),
    dismissButton(),
  );
  redraw();
}

// It must not push a chosen work out of view.
export function foldReport() {
  for (const details of report.querySelectorAll("details")) details.open = false;
}

function tally({ added, matched, skipped }) {
  const clauses = [`${count(added, "work")} added`];
  if (matched) clauses.push(`${matched.toLocaleString("en")} matched to a work in your library`);
  if (skipped) clauses.push(`${skipped.toLocaleString("en")} left out`);
  return `${clauses.join(", ")}.`;
}

function remarks(heading, list, open = false) {
  if (list.length === 0) return null;
  const lines = list.map(({ where, text }) =>
    element("li", {}, element("span", { class: "meta" }, where), " ", text),
  );
  const summary = element("summary", {}, heading);
  return element("details", { open }, summary, element("ul", { tabindex: 0 }, lines));
}

function dismissButton() {
  return button("Dismiss", () => fill(report), { class: "quiet close" });
}

// A button that opens the system's dialog for files.
export function fileChooser(label, attributes, { work, accept } = {}) {
  const choose = () => {
    const input = element("input", { type: "file", multiple: !work, accept });
    input.addEventListener("change", () => takeFiles([...input.files], work));
    input.click();
  };
  return button(label, choose, attributes);
}
