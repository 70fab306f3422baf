// What stands in for every screen until there is a record, and it knows who is writing.
import { element } from "../dom.js";
import { form } from "../forms.js";

let status;
const starting = { draw: offerToStart };
const introducing = { draw: askWho };

// The module to show in place of the screen, or null.
export function welcomeFor(latestStatus) {
  status = latestStatus;
  if (status.no_record) return starting;
  return status.choose_from ? introducing : null;
}

function offerToStart() {
  const { folder, name } = status.no_record;
  const fields = [
    { name: "title", label: "What is it about?", placeholder: "My thesis on green roofs" },
    {
      name: "name",
      label: "Your name",
      value: name,
      hint: "It is put on what you write and check, in case others join you. You can leave it out.",
    },
  ];
  const purpose =
    "A record holds the papers you read and the ideas you have, and shows who had each idea first.";
  return welcome(
    "Start a record",
    element("p", { class: "lede" }, purpose),
    element("p", {}, "It will be kept as plain files, in ", element("code", {}, folder), "."),
    form({ key: "start", title: "A new record", fields, submit: "Start", call: "frame/start" }),
  );
}

function askWho() {
  const people = Object.entries(status.choose_from);
  const fields = [
    people.length > 0 && { name: "person", label: "I am", options: people },
    { name: "name", label: people.length > 0 ? "Or, if you are new here, your name" : "Your name" },
  ];
  return welcome(
    "Who is writing?",
    element("p", {}, "This record says who wrote and who checked each thing."),
    form({
      key: "introduce",
      title: "Your name",
      fields: fields.filter(Boolean),
      submit: "Continue",
      call: "frame/introduce",
    }),
  );
}

function welcome(heading, ...content) {
  const section = element("section", { class: "empty" }, element("h1", {}, heading), content);
  section.querySelector("input, select").dataset.focus = "";
  return section;
}
