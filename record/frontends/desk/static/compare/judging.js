// The roles to press, and the form that a press sends.
import { button, element } from "../dom.js";
import { form, hasUnsavedField, hasUnsavedWords } from "../forms.js";
import { keyCap, onKey } from "../keys.js";
import { ROLES, depthField } from "../paper/terms.js";

// The `endings` say what to do when it is `done`, or on `cancel`.
export function judgingForm(cell, viewer, endings) {
  const { work } = cell.line;
  const formKey = `judge ${work.id} ${cell.part}`;
  const node = form({
    key: formKey,
    title: `Your judgement of ${work.label || "a work"}`,
    fields: fieldsFor(formKey, cell, viewer),
    submit: "Save",
    call: "compare/judge",
    basedOn: cell.versions,
    request: (values, changed) => {
      const selection = viewer.work === work.id && viewer.selection;
      const evidence = selection && { quote: selection.quote, support: `p. ${selection.label}` };
      return { ...values, ...evidence, text: changed.text, work: work.id, part: cell.part };
    },
    ...endings,
  });
  node.classList.toggle("has-judgement", Boolean(cell.role));
  node.classList.toggle("is-changed", hasUnsavedWords(formKey));
  node.oninput = () => node.classList.add("is-changed");

  // The role is a field of the form, so that it is kept with the reason for a change.
  const chosen = node.querySelector("select");
  const buttons = [...ROLES].map(([role, { label, meaning }], index) => {
    const key = String(index + 1);
    const press = () => {
      if (node.ariaBusy === "true") return;
      chosen.value = role;
      showChosen();
      node.requestSubmit();
    };
    onKey(key, label, press);
    const content = [keyCap(key), element("strong", {}, label), element("span", {}, meaning)];
    return button(content, press, { id: `role-${role}`, value: role, "aria-keyshortcuts": key });
  });
  function showChosen() {
    for (const roleButton of buttons)
      roleButton.ariaPressed = String(roleButton.value === chosen.value);
  }
  showChosen();
  const roles = element(
    "div",
    { class: "roles", role: "group", "aria-label": "What the work does with this part" },
    buttons,
  );
  return element("div", { class: "judging" }, roles, node);
}

function fieldsFor(formKey, cell, viewer) {
  const roles = [["", ""], ...[...ROLES].map(([role, { label }]) => [role, label])];
  const fields = [
    {
      name: "role",
      label: "Role",
      options: roles,
      value: cell.role,
      required: "Choose one of the six above.",
    },
  ];
  if (cell.asks_depth) fields.push(depthField(cell.line.work));
  if (cell.claims.length > 0) {
    const options = [["", "None"], ...cell.claims.map((claim) => [claim.id, claim.name])];
    fields.push({ name: "claim", label: "Rest it on a filed claim", options, narrow: true });
  }
  fields.push({
    name: "credits",
    label: "Whom does it credit?",
    placeholder: "Author or title, if any",
    narrow: true,
  });
  if (!viewer.paper.has_text || hasUnsavedField(formKey, "quote")) {
    fields.push({ name: "quote", label: "The work’s own words, if you have them", lines: 2 });
  }
  fields.push({ name: "text", label: "A remark, if you like", lines: 1, value: cell.text });
  return fields;
}
