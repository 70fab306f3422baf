// Choosing a work to read.
import { element, emptyScreen } from "../dom.js";
import { pager, searchBox } from "../lists.js";
import { badges, prose } from "../prose.js";
import { addressOf, go } from "../router.js";
import { call } from "../server.js";

const HOW_READ = {
  "": "not read",
  abstract: "abstract read",
  skim: "skimmed",
  partial: "partly read",
  full: "read",
};

const search = searchBox("find-reading", "Find a work by author or title");

export async function draw(place) {
  const request = { words: place.words ?? "", page: Number(place.page ?? 1) };
  const works = await call("read/browse", request);
  const heading = element("h1", {}, "Read");
  if (!works.has_works) {
    const link = element(
      "a",
      { class: "button primary", href: addressOf("library") },
      "Add papers to the Library",
    );
    const purpose =
      "Here you read a paper beside your notes, and select its words to file what it claims.";
    return [
      heading,
      emptyScreen(
        "There is nothing to read yet",
        element("p", {}, purpose),
        element("p", {}, link),
      ),
    ];
  }
  const hint =
    works.listed.length > 0
      ? "Choose a work. The newest in your library is first."
      : "No work matches. Try fewer words.";
  return [
    element("div", { class: "compare-head" }, heading, search()),
    element("p", { class: "hint" }, hint),
    element("ul", { class: "to-read" }, works.listed.map(lineOf)),
    pager(works.paging, (page) => go("read", { ...place, page })),
  ];
}

function lineOf(work) {
  const link = element(
    "a",
    { id: `read-${work.id}`, href: addressOf("read", { work: work.id }) },
    prose(work.title),
  );
  const lacksAPaper = work.paper !== "present" && "no paper";
  const facts = [work.label || work.year, HOW_READ[work.depth], lacksAPaper].filter(Boolean);
  return element(
    "li",
    {},
    link,
    " ",
    badges(work.marks),
    element("span", { class: "hint" }, facts.join(" · ")),
  );
}
