// The fields of a work's details.

const FIELDS = [
  { name: "title", label: "Title", required: "A work needs a title." },
  { name: "authors", label: "Authors, one to a line", lines: 3, placeholder: "Vale, Ines" },
  { name: "venue", label: "Journal or book" },
  { name: "published", label: "First published", placeholder: "2019-05", narrow: true },
  { name: "volume", label: "Volume", narrow: true },
  { name: "issue", label: "Issue", narrow: true },
  { name: "pages", label: "Pages", narrow: true },
  { name: "key", label: "Citation key", narrow: true },
  { name: "arxiv", label: "arXiv id", narrow: true },
  { name: "doi", label: "DOI", narrow: true },
  { name: "url", label: "Web address", narrow: true },
  { name: "abstract", label: "Abstract", lines: 3 },
];

export function detailFields(values) {
  return FIELDS.map((field) => ({ ...field, value: values[field.name] }));
}
