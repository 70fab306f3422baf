"""Reading CSL-JSON, which is also near enough what Crossref and doi.org send."""

import json
import re
from collections.abc import Iterator
from typing import Any

from record.formats.citation import Citation, person_or_organisation, plain, split_keywords
from record.model.vocabulary import CSL_TYPES
from record.text.plain import as_text, collapse

SOURCES = {
    "title": "title", "venue": "container-title", "publisher": "publisher", "volume": "volume", "issue": "issue",
    "pages": "page", "abstract": "abstract", "doi": "DOI", "pmid": "PMID", "isbn": "ISBN", "url": "URL",
}  # fmt: skip
_CROSSREF_TYPES = {
    "journal-article": "article-journal", "proceedings-article": "paper-conference", "book-chapter": "chapter",
    "book-section": "chapter", "posted-content": "article", "monograph": "book", "edited-book": "book",
    "reference-book": "book", "proceedings": "book", "dissertation": "thesis", "reference-entry": "entry",
}  # fmt: skip
_BETWEEN = re.compile(r"[\s,]*")


def read_csl(path: str, text: str) -> Iterator[Citation]:
    """Item by item, so that each has its line and a damaged end does not cost the start."""
    opening = re.match(r'\s*(?:\{\s*"(?:items|references)"\s*:\s*)?\[', text)
    at, counted, line, decoder = opening.end() if opening else 0, 0, 1, json.JSONDecoder()
    while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text) and text[gap.end()] != "]":
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        try:
            item, at = decoder.raw_decode(text, gap.end())
            citation = from_csl(item, Citation(path, line)) if isinstance(item, dict) else None
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is nested too deeply or holds too large a number")
            yield Citation(
                path,
                getattr(error, "lineno", line),
                problem=f"the JSON is broken here ({cause}); the rest is not read",
            )
            return
        yield (
            citation.tidy()
            if citation
            else Citation(path, line, problem="this is not a CSL item, which is an object")
        )


def from_csl(given: dict[str, Any], citation: Citation) -> Citation:
    item = {key: value for key, value in given.items() if value is not None}
    spelled = {key.lower(): key for key in item}

    def take(key: str) -> str:
        value = item.pop(spelled.get(key.lower(), key), "")
        return plain(as_text(value[:1] if isinstance(value, list) else value))

    fields = citation.fields
    fields |= {key: take(source) for key, source in SOURCES.items()}
    if (subtitle := take("subtitle")) and subtitle.lower() not in fields["title"].lower():
        fields["title"] += f": {subtitle}"
    kind, name, key = take("type"), take("id"), take("citation-key")
    fields["type"] = kind if kind in CSL_TYPES else _CROSSREF_TYPES.get(kind, "document")
    noted = re.search(r"(?im)^citation key: *(\S+)", as_text(item.get("note")))
    fields["key"] = key or (
        noted[1] if noted else "" if name.startswith("http") or name.isdigit() else name
    )
    citation.keep("id", name if name != fields["key"] else "")
    fields["tags"] = split_keywords(take("keyword"))
    for role in ("author", "editor"):
        names = item.pop(role, [])
        fields[f"{role}s"] = [_name(one) for one in (names if isinstance(names, list) else [names])]
    citation.set_date(date_of(item.pop("issued", "")))
    custom = item.pop("custom") if isinstance(item.get("custom"), dict) else {}
    fields["arxiv"] = as_text(custom.get("arxiv"))
    fields["type"] = "" if custom.get("type") == "none" else fields["type"]
    extra = {
        key.removeprefix("x-"): value
        for key, value in custom.items()
        if key not in ("arxiv", "type")
    }
    for key, value in (item | extra).items():
        citation.keep(
            key,
            date_of(value) if isinstance(value, dict) and "date-parts" in value else as_text(value),
        )
    return citation


def date_of(value: Any) -> str:
    if not isinstance(value, dict):
        return as_text(value)
    parts = value.get("date-parts")
    first = parts[0] if isinstance(parts, list) and parts and isinstance(parts[0], list) else parts
    numbers = [str(part) for part in first if part] if isinstance(first, list) else []
    return "-".join(numbers) or as_text(value.get("raw") or value.get("literal"))


def _name(given: Any) -> dict[str, str]:
    if not isinstance(given, dict):
        return person_or_organisation(as_text(given))
    parts = {key: collapse(as_text(value)) for key, value in given.items()}
    if (
        whole := parts.get("literal")
        or parts.get("name")
        or (parts.get("family") if given.get("isInstitution") else "")
    ):
        return {"organization": whole}
    particle = " ".join(
        filter(None, (parts.get("dropping-particle"), parts.get("non-dropping-particle")))
    )
    family = parts.get("family", "")
    if not particle and (within := re.fullmatch(r"((?:[a-z]+ )+)([^a-z].*)", family)):
        particle, family = within[1], within[2]
    return {
        "family": family,
        "given": parts.get("given", ""),
        "particle": particle,
        "suffix": parts.get("suffix", ""),
    }
