// Forms that keep what was typed, show errors beside their fields, and ask why when they must.
import { button, element, fill } from "./dom.js";
import { adoptDraft, draftFor, forgetDraft, keepDraft } from "./drafts.js";
import { Field } from "./fields.js";
import { followRecord } from "./router.js";
import { Refusal, call } from "./server.js";

const KINDS_OF_CHANGE = [
  ["error", "It was wrong"],
  ["update", "It was right then, but things have changed"],
  ["clarification", "It says the same, more clearly or more fully"],
  ["wording", "Only the spelling or wording"],
];
const WHY = {
  name: "why",
  label: "Why?",
  lines: 2,
  required: "Say why, in a few words.",
  hint: "This is already part of your record’s history, so the earlier version is kept with your reason.",
};
const KIND = {
  name: "kind_of_change",
  label: "What kind of change is it?",
  options: KINDS_OF_CHANGE,
  hint: "After the first two, whatever rests on it is marked for you to look at again.",
};

// The forms by key. One that is in use stays the same element when its screen is drawn again.
const forms = new Map();

// Returns a <form>. Its description has:
//   key       the same each time that this form is drawn for this thing
//   title     what it is about, for the list of unsaved words
//   fields    as fields.js describes
//   submit    the label of its button
//   call      the name of the call that saves it
//   request   a function of all values and of those that changed, by name. By default, all values.
//   basedOn   the versions of what it changes. The request gains them as `based_on`.
//   done      is given the result
//   cancel    if it is given, there is a button that discards the words and then calls it
//   cancelLabel  that button's label, where "Discard" could be taken for the act itself
//   isRefused is given the result first, and returns true if the words must stay all the same
//   refusal   that of a call which was tried without the form, and which asked why
// If the desk asks why, the request also gains a `reason`.
export function form(description) {
  const inUse = forms.get(description.key);
  if (inUse?.isInUse) {
    inUse.description = description;
    return inUse.node;
  }
  const made = new Form(description);
  forms.set(description.key, made);
  return made.node;
}

// Whether a form that is usually folded away should be drawn open.
export function hasUnsavedWords(key) {
  return draftFor(key) !== undefined;
}

// A field that is not always offered must be drawn for as long as it holds words.
export function hasUnsavedField(key, name) {
  return draftFor(key)?.values[name] !== undefined;
}

class Form {
  constructor(description) {
    this.description = description;
    this.fields = description.fields.map((field) => new Field(description.key, field));
    this.reasonFields = [];
    this.basedOn = description.basedOn ?? {};
    this.draftId = crypto.randomUUID();
    this.isSaving = false;

    this.reasonBox = element("div", { class: "reason" });
    this.problem = element("div", { class: "form-error", role: "alert" });
    this.node = this.build();
    const draft = draftFor(description.key);
    if (draft) this.restore(draft);
    if (description.refusal) this.askWhy({ withKind: description.refusal.with_kind });
  }

  get allFields() {
    return [...this.fields, ...this.reasonFields];
  }

  get isInUse() {
    const hasDraft = draftFor(this.description.key)?.id === this.draftId;
    const isBeingAnswered = this.node.isConnected && this.reasonFields.length > 0;
    return hasDraft || this.isSaving || isBeingAnswered;
  }

  build() {
    const { key, title, submit, cancel, cancelLabel = "Discard" } = this.description;
    const submitId = `${key}-submit`.replaceAll(/\s/g, "-");
    const actions = element(
      "p",
      { class: "actions" },
      element("button", { class: "primary", id: submitId }, submit),
      cancel && button(cancelLabel, () => this.discard()),
    );
    const listeners = {
      oninput: () => this.keep(),
      onsubmit: (event) => {
        event.preventDefault();
        this.save();
      },
      onkeydown: (event) => {
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        this.save();
      },
    };
    const fields = this.fields.map((field) => field.node);
    const attributes = { class: "form", "aria-label": title, ...listeners };
    return element("form", attributes, fields, this.reasonBox, this.problem, actions);
  }

  restore(draft) {
    this.draftId = adoptDraft(draft);
    this.basedOn = draft.based_on;
    const withKind = KIND.name in draft.values;
    if (withKind || WHY.name in draft.values) this.askWhy({ withKind });
    for (const field of this.allFields) field.value = draft.values[field.name] ?? field.value;
  }

  keep() {
    const { key, title } = this.description;
    const values = valuesOf(this.allFields.filter((field) => field.isChanged));
    // The kind is kept with the reason even if it is the first, to show that it was asked for.
    if (WHY.name in values) Object.assign(values, valuesOf(this.reasonFields));
    keepDraft({ id: this.draftId, form: key, title, values, based_on: this.basedOn });
  }

  async save() {
    if (this.isSaving) return;
    this.clearErrors();
    const missing = this.allFields.find((field) => field.required && !field.value.trim());
    if (missing) return this.showBeside(missing, missing.required);

    const sent = valuesOf(this.allFields);
    this.setSaving(true);
    let result;
    try {
      result = await call(this.description.call, this.request());
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      // Until the refusal is on show, no drawing may put a fresh form in this one's place.
      return await this.showRefusal(refusal);
    } finally {
      this.setSaving(false);
    }
    if (this.description.isRefused?.(result)) return;
    this.emptyAllBut(this.fields.filter((field) => field.value !== sent[field.name]));
    await this.description.done?.(result);
    // The page may have heard of the change, and been drawn, before this form was free.
    if (this.node.isConnected) followRecord();
  }

  request() {
    const values = valuesOf(this.fields);
    const changed = valuesOf(this.fields.filter((field) => field.isChanged));
    const request = this.description.request?.(values, changed) ?? values;
    const [why, kind] = this.reasonFields;
    const reason = why && { why: why.value, kind: kind?.value };
    return { ...request, based_on: this.basedOn, reason };
  }

  setSaving(isSaving) {
    this.isSaving = isSaving;
    this.node.setAttribute("aria-busy", isSaving);
  }

  // What was typed while the form was being saved has not been saved, and so stays.
  emptyAllBut(typedMeanwhile) {
    for (const field of this.fields) {
      if (!typedMeanwhile.includes(field)) field.value = field.saved;
    }
    this.reasonFields = [];
    fill(this.reasonBox);
    if (typedMeanwhile.length > 0) {
      this.keep();
    } else {
      forgetDraft(this.draftId);
    }
  }

  discard() {
    this.clearErrors();
    this.emptyAllBut([]);
    this.description.cancel();
  }

  showRefusal(refusal) {
    if (refusal.needs === "reason") {
      this.askWhy({ withKind: refusal.with_kind });
      this.node.scrollIntoView({ block: "nearest" });
      this.reasonFields[0].control.focus();
      return;
    }
    if (refusal.needs === "newer version") return this.showConflict(refusal);
    const field = this.allFields.find((candidate) => candidate.name === refusal.field);
    if (field) return this.showBeside(field, refusal.message);
    this.showProblem(refusal.message);
  }

  // The person sees what the record says now, and may then save over that.
  async showConflict({ message, versions }) {
    // Drawing the screen again gives this form a description with the newer values.
    await followRecord();
    const { fields, basedOn = {} } = this.description;
    const [[ref, version]] = Object.entries(versions);
    // A judgement or a summary that has gone can be written anew. Anything else cannot be saved.
    if (!version && ref in basedOn) return this.showProblem(message);
    for (const field of this.fields) {
      const now = fields.find((described) => described.name === field.name)?.value ?? field.saved;
      if (!field.isChanged) {
        field.value = now;
        field.saved = field.value;
      } else {
        field.saved = now;
        field.showError(`It now says: ${field.wordsFor(now) || "nothing"}`);
      }
    }
    this.basedOn = version ? { ...basedOn, ...versions } : basedOn;
    this.keep();
    this.showProblem(`${message} Save again to use them all the same.`);
  }

  showProblem(message) {
    fill(this.problem, element("p", {}, message));
    this.problem.scrollIntoView({ block: "nearest" });
  }

  askWhy({ withKind }) {
    const descriptions = withKind ? [WHY, KIND] : [WHY];
    const typed = valuesOf(this.reasonFields);
    this.reasonFields = descriptions.map((field) => new Field(this.description.key, field));
    for (const field of this.reasonFields) field.value = typed[field.name] ?? field.value;
    fill(
      this.reasonBox,
      this.reasonFields.map((field) => field.node),
    );
  }

  showBeside(field, message) {
    field.showError(message);
    field.control.focus();
  }

  clearErrors() {
    fill(this.problem);
    for (const field of this.allFields) field.showError(null);
  }
}

function valuesOf(fields) {
  return Object.fromEntries(fields.map((field) => [field.name, field.value]));
}
