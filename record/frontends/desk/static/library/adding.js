// The ways to add works: files, a DOI, Zotero's folder, or by hand.
import { element } from "../dom.js";
import { foldedForm, isUnfolded, unfoldButton } from "../folds.js";
import { form } from "../forms.js";
import { moveTo } from "../lists.js";
import { detailFields } from "./details.js";
import { fileChooser, showReport } from "./uploading.js";

const FOLDER = "add from a folder";
const BY_HAND = "add by hand";

export function addingPanel(sources) {
  const more = element(
    "p",
    { class: "actions" },
    !isUnfolded(FOLDER) && unfoldButton(FOLDER, "From Zotero or a folder"),
    !isUnfolded(BY_HAND) && unfoldButton(BY_HAND, "Type one in"),
  );
  return [dropZone(sources), lookUpForm(), more, folderForm(sources), byHandForm()];
}

function dropZone({ upload_megabytes: limit }) {
  const kinds = `BibTeX, RIS, CSL-JSON, spreadsheets and Markdown notes too. Up to ${limit} MB a file.`;
  return element(
    "div",
    { class: "drop-zone" },
    element("p", {}, "Drop PDFs or a bibliography here"),
    fileChooser("Choose files", { id: "choose-files", class: "primary" }),
    element("p", { class: "hint" }, kinds),
  );
}

function lookUpForm() {
  const field = {
    name: "identifiers",
    label: "Or a DOI or arXiv id",
    placeholder: "10.1038/nature14539",
    required: "Paste a DOI or an arXiv id first.",
    hint: "This is the only thing that the desk asks the internet.",
  };
  const lookingUp = form({
    key: "add by doi",
    title: "Works to look up",
    fields: [field],
    submit: "Look up",
    call: "library/look-up",
    done: (result) => showReport(result),
  });
  return element("div", { class: "one-line-form" }, lookingUp);
}

function folderForm({ zotero }) {
  const folder = {
    name: "folder",
    label: "Zotero’s data folder, or a folder of PDFs or notes",
    value: zotero,
    placeholder: "~/Zotero",
    required: "Give the folder’s path.",
    hint: "Zotero shows its folder under Settings, Advanced. It can stay open. The files stay where they are, unchanged.",
  };
  return foldedForm({
    key: FOLDER,
    title: "A folder to add from",
    fields: [
      folder,
      { name: "collection", label: "Only this Zotero collection", placeholder: "All of them" },
    ],
    submit: "Add from the folder",
    call: "library/take-folder",
    done: (result) => showReport(result),
  });
}

function byHandForm() {
  return foldedForm({
    key: BY_HAND,
    title: "A new work",
    fields: detailFields({}),
    submit: "Add the work",
    call: "library/add-by-hand",
    request: (values, changed) => ({ values: changed }),
    done: (work) => moveTo({ work }),
  });
}
