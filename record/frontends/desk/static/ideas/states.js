// What the record knows of whether a part is new, in a word or two.
import { element } from "../dom.js";

const STATE_WORDS = {
  withdrawn: "dropped",
  owned: "found",
  "in-doubt": "in doubt",
  contradicted: "contradicted",
  credited: "credited to another",
  "held-known": "held known",
  "not-found": "possibly new",
  "not-compared": "not looked into",
};

export function stateBadge(state, before = "") {
  return element("span", { class: `state ${state}` }, before, STATE_WORDS[state]);
}

// How many of an idea's parts are in each state.
export function stateBar(states) {
  const badges = [...new Set(states)].map((state) => {
    const number = states.filter((other) => other === state).length;
    return stateBadge(state, states.length > 1 ? `${number} ` : "");
  });
  return element("span", { class: "states" }, badges);
}
