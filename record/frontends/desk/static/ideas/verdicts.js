// The person's own verdict on an idea or a part.
import { act } from "../acts.js";
import { button, element } from "../dom.js";
import { dialog, say } from "../messages.js";

// Each verdict, with its name and its meaning.
export const VERDICTS = {
  open: ["Undecided", "You have not made up your mind."],
  novel: ["New", "Nobody had it before."],
  narrow: ["Narrowly new", "It is new, but near earlier work."],
  synthesis: ["A synthesis", "Known parts, newly joined."],
  known: ["Known", "Somebody had it before."],
  refuted: ["Refuted", "It is wrong."],
};

// A button that offers the verdicts. A <select> would write one at each press of an arrow key.
export function verdictButton(thing, name) {
  const [word] = VERDICTS[thing.values.verdict] ?? VERDICTS.open;
  const attributes = {
    id: `verdict-${thing.id}`,
    "aria-label": `Your verdict: ${word}, on ${name}`,
    "aria-haspopup": "dialog",
  };
  return button(["Your verdict: ", element("b", {}, word)], () => offer(thing, name), attributes);
}

function offer(thing, name) {
  const options = Object.entries(VERDICTS).map(([verdict, [word, meaning]]) => {
    const choose = () => {
      node.close();
      if (verdict !== thing.values.verdict) setVerdict(thing, name, verdict);
    };
    const label = [element("b", {}, word), element("span", { class: "meta" }, meaning)];
    const isPresent = verdict === thing.values.verdict;
    return button(label, choose, { autofocus: isPresent, "aria-current": isPresent && "true" });
  });
  const hint = "The desk never changes your verdict, but says when the evidence disagrees with it.";
  const list = element("div", { class: "verdicts" }, options);
  const node = dialog(`Your verdict on ${name}`, list, element("p", { class: "hint" }, hint));
}

function setVerdict(thing, name, verdict) {
  const [word] = VERDICTS[verdict];
  return act({
    key: `verdict ${thing.id}`,
    title: `Change the verdict on ${name} to “${word}”`,
    submit: "Change the verdict",
    call: "ideas/change",
    request: { id: thing.id, values: { verdict } },
    basedOn: thing.versions,
    done: () => say(`Your verdict is now “${word}”.`),
  });
}
