// One field of a form: its label, its control, and the place for its error.
import { element, fill } from "./dom.js";

// A field is described by its `name` and `label`, and perhaps:
//   value        what the record holds now
//   lines        for a text of several lines, about how many
//   options      for a choice, pairs of a value and its label
//   required     what to say if it is left empty
//   hint, placeholder
//   narrow       it may share a line with others
export class Field {
  constructor(formKey, description) {
    this.name = description.name;
    this.label = description.label;
    this.required = description.required;
    const id = `${formKey}-${this.name}`.replaceAll(/\s/g, "-");
    this.control = controlFor(description);
    this.control.id = id;
    this.control.setAttribute("aria-describedby", `${id}-notes`);
    this.value = description.value ?? description.options?.[0][0] ?? "";
    // A control may tidy what it is given, and that must not count as a change.
    this.saved = this.value;

    this.error = element("p", { class: "field-error", role: "alert" });
    const hint = description.hint && element("p", { class: "hint" }, description.hint);
    this.node = element(
      "div",
      { class: description.narrow ? "field narrow" : "field" },
      element("label", { for: id }, description.label),
      this.control,
      element("div", { id: `${id}-notes` }, hint, this.error),
    );
  }

  get value() {
    return this.control.value;
  }

  set value(text) {
    this.control.value = text;
  }

  get isChanged() {
    return this.value !== this.saved;
  }

  // A choice is told by its label, since its value is the record's own term.
  wordsFor(value) {
    const options = [...(this.control.options ?? [])];
    return options.find((option) => option.value === value)?.text ?? value;
  }

  // With no message, the error is taken away.
  showError(message) {
    fill(this.error, message);
    this.control.setAttribute("aria-invalid", Boolean(message));
  }
}

function controlFor({ options, lines, placeholder }) {
  if (options) {
    const choices = options.map(([value, label]) => element("option", { value }, label));
    return element("select", {}, choices);
  }
  if (lines) return element("textarea", { rows: lines, placeholder });
  return element("input", { type: "text", autocomplete: "off", placeholder });
}
