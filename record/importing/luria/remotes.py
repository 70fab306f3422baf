"""The addresses of what a luria record cites in other records, and in registries such as arXiv."""

import re
from functools import partial
from typing import Any

from record.importing.luria.config import LuriaRecord, as_mapping, mappings_in
from record.importing.luria.losses import Losses
from record.importing.luria.templates import filled_in
from record.model import ids
from record.text.plain import is_web_address

# How luria spells an id, in the terms of an address in record.yaml.
_CODE = "{prefix}-{number:03}"
_FILE = "https://github.com/{repo}/blob/{ref}/{dir}/{filename}"
_PLACE_IN_A_DOCUMENT = "https://github.com/{repo}/blob/{ref}/{document}#{anchor}"
# A sentence's own punctuation, which a loose pattern for an identifier takes in.
_PUNCTUATION = ".,;:*_"


class Remotes:
    def __init__(self, luria: LuriaRecord, losses: Losses) -> None:
        self._prefixes = (*ids.BUILT_IN, *luria.prefixes)
        self._remotes = {name.upper(): spec for name, spec in luria.family("remotes").items()}
        # What a citation of each remote looks like, with the part after its prefix as `tail`.
        self._citations: dict[str, re.Pattern[str]] = {}
        for name, remote in self._remotes.items():
            start = re.escape(name + str(remote.get("delim", "-")))
            tail = remote.get("uid") or r"[A-Z]+-\d{1,9}\b"
            try:
                self._citations[name] = re.compile(rf"(?<![\w/-]){start}(?P<tail>{tail})")
            except re.error:
                losses.add(f"remotes.{name}.uid", "this is no regular expression")

    def settings(self) -> dict[str, str]:
        """The `remotes` of record.yaml, which serve for the kinds that both records have."""
        addresses = {}
        for name, remote in self._remotes.items():
            if not self._is_a_record(name):
                continue
            usual = _address(remote, "")
            if usual:
                addresses[name] = usual
            for prefix in _schemes_of(remote):
                address = _address(remote, prefix)
                if prefix in self._prefixes and address not in ("", usual):
                    addresses[f"{name}-{prefix}"] = address
        return addresses

    def as_links(self, text: str) -> str:
        """Plain text, with a Markdown link for each citation that is no id here."""
        for name, citation in self._citations.items():
            if name in text:
                text = citation.sub(partial(self._as_link, name), text)
        return text

    def _is_a_record(self, name: str) -> bool:
        """Whether record.yaml can declare it. A remote with a `uid`, such as DOI, has no ids."""
        remote = self._remotes[name]
        is_free = name not in self._prefixes and re.fullmatch("[A-Z][A-Z0-9]*", name) is not None
        return is_free and not remote.get("uid") and remote.get("delim", "-") == "-"

    def _as_link(self, name: str, citation: re.Match[str]) -> str:
        remote = self._remotes[name]
        tail = citation["tail"].rstrip(_PUNCTUATION)
        if remote.get("uid"):
            groups = dict(enumerate([tail, *citation.groups(default="")[1:]]))
            values = {str(position): value for position, value in groups.items()}
            url = filled_in(_template_of(remote), {**values, "uid": tail, "prefix": name})
        else:
            prefix, _, number = tail.partition("-")
            if prefix in self._prefixes and self._is_a_record(name):
                return citation[0]
            url = filled_in(_address(remote, prefix), {"prefix": prefix, "number": int(number)})
        # luria's pattern for a DOI stops at a closing bracket, and half a DOI leads nowhere.
        if not is_web_address(url) or url.count("(") != url.count(")"):
            return citation[0]
        punctuation = citation["tail"].removeprefix(tail)
        return f"[{citation[0].removesuffix(punctuation)}]({url}){punctuation}"


def _schemes_of(remote: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {prefix.upper(): spec for prefix, spec in mappings_in(remote.get("schemes")).items()}


def _template_of(spec: dict[str, Any]) -> str:
    return str(spec.get("url") or as_mapping(spec.get("uris")).get("read") or "")


def _address(remote: dict[str, Any], prefix: str) -> str:
    """That of one scheme's entries, with {prefix} and {number} left to fill. Empty if unknown."""
    scheme = _schemes_of(remote).get(prefix, {})
    has_repo = bool(remote.get("repo"))
    if _template_of(scheme):
        address = _template_of(scheme)
    elif has_repo and scheme.get("document"):
        address = _PLACE_IN_A_DOCUMENT
    elif has_repo and (scheme.get("dir") or not _template_of(remote)):
        address = _FILE
    else:
        address = _template_of(remote)

    values = {
        "repo": remote.get("repo", ""),
        "ref": remote.get("ref", "main"),
        "dir": str(scheme.get("dir") or remote.get("dir", "record/decisions.d")).strip("/"),
        "document": scheme.get("document", ""),
        "anchor": scheme.get("anchor") or f"{prefix.lower()}-{{number}}",
        "filename": f"{_CODE}.md",
        "code": _CODE,
    }
    for name, value in values.items():
        address = address.replace(f"{{{name}}}", str(value))
    return address if is_web_address(address) else ""
