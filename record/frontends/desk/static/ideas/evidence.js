// The words that a part's answer rests on. Each leads to its place on the paper's page.
import { count, element } from "../dom.js";
import { roleBadge } from "../paper/terms.js";
import { badges, prose } from "../prose.js";
import { addressOf } from "../router.js";

export function evidenceOf({ grounds, left_out: leftOut }) {
  return [
    grounds.map(groundOf),
    leftOut > 0 && element("p", { class: "hint" }, `Compare has ${count(leftOut, "more claim")}.`),
  ];
}

function groundOf({ role, work, name, claim, quote, statement, support, marks }) {
  const source = [name, support].filter(Boolean).join(", ");
  const link = element("a", { href: addressOf("read", { work, claim }) }, source);
  return element(
    "figure",
    { class: "ground" },
    element("p", {}, quote ? element("q", {}, quote) : prose(statement)),
    element("figcaption", {}, role && roleBadge(role), " ", link, badges(marks)),
  );
}
