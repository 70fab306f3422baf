"""The fingerprint of what a person saw when they signed an entry or item off.

Records store these for good, so what a thing's fingerprint is may never change. It is a checksum,
followed by the ids that the thing names. They stand beside the checksum and not in it, so that
renaming and renumbering can respell them like any other reference, and an alias still matches.

The checksum is the first 12 hexadecimal digits of the SHA-256 of the thing's values, as ASCII JSON
with sorted keys and no spaces. The values are these:

- Every field but those in `_NOT_SIGNED` and an entry's lists of items. One that is empty or has its
  default is left out.
- As `reviews`, the thing's accepted reviews by date, each as `[of, why]`.
- Each run of white space is one space, and a list of one value is that value.
- Each id in a link, and each mention in Markdown, is U+0000. The ids are listed after the checksum
  in order of their fields' names, with those of reviews last.
- `allow` is a list of `[rule, id, reason]`, in order of rule.
- A correction's `target` is `[id, field]`, and its `was` and `now` are read as that field's values.
"""

import hashlib
import json
import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from record.model import ids, mentions
from record.model.base import FieldSpec, Model
from record.model.items import Correction
from record.model.kinds import ROW
from record.model.places import Place, Places
from record.model.traits import IN_WORK, PROSE
from record.text.plain import as_list, collapse

# How many hexadecimal digits a checksum has.
_CHECKSUM_LENGTH = 12
# What stands in the checksummed values where an id was.
_AN_ID = "\0"
# These fields name, date or credit a thing, or remark on it. They are no part of what it says.
_NOT_SIGNED = ("id", "aliases", "date", "by", "origin", "unaware_of", "reviews", "signoffs")
# The " P1" of "row 12 P1", which becomes part of the mention if the row is given a slug.
_PART_AFTER_A_ROW = re.compile(r"[. ]P\d+\b")
# The LIT of LIT-7, and of ANTH-LIT-7.
_PREFIX = re.compile(r"[A-Z][A-Z0-9]*(?=-[^A-Z])")


class Fingerprint(NamedTuple):
    checksum: str
    # The ids that its links and its prose name, in a fixed order.
    named: tuple[str, ...]

    @classmethod
    def read(cls, stored: Sequence[str]) -> "Fingerprint":
        """From a value of a sign-off's `seen`. An empty one matches nothing."""
        if not stored:
            return cls("", ())
        return cls(stored[0], tuple(stored[1:]))

    def as_stored(self) -> str | list[str]:
        if not self.named:
            return self.checksum
        return [self.checksum, *self.named]


def fingerprint_of(places: Places, name: str, like: Fingerprint | None = None) -> Fingerprint:
    """That of an item, or with an empty name that of the entry's own fields and sections.

    `like` is an earlier one that it will be compared with. A word that has become an id since then,
    because record.yaml has declared its prefix, is then still taken as a word.
    """
    prefixes = set(places.entry.PREFIXES)
    if like:
        prefixes = {*ids.BUILT_IN, *map(_prefix_of, like.named)}
    reader = _Reader(places, prefixes)
    text = json.dumps(reader.values_of(name), sort_keys=True, separators=(",", ":"))
    checksum = hashlib.sha256(text.encode()).hexdigest()[:_CHECKSUM_LENGTH]
    return Fingerprint(checksum, tuple(reader.named))


def signed_fields(places: Places, name: str) -> list[FieldSpec]:
    """The fields that the fingerprint of an item, or of the entry, covers. They come by name."""
    left_out = set(_NOT_SIGNED)
    if not name:
        left_out.update(places.entry.item_models())
    fields = places.holder(Place(name)).fields()
    return [fields[key] for key in sorted(fields) if key not in left_out]


def _prefix_of(mention: str) -> str:
    """The prefix of its kind, also in another record. For “row 12” it is ROW."""
    match = _PREFIX.search(mention)
    if not match:
        return ROW.prefix
    return match[0]


class _Reader:
    """Gives a thing's values in a standard form without ids, and gathers those ids."""

    def __init__(self, places: Places, prefixes: Collection[str]) -> None:
        self._places = places
        self._entry = places.entry
        self._prefixes = prefixes
        self.named: list[str] = []

    def values_of(self, name: str) -> dict[str, Any]:
        holder = self._places.holder(Place(name))
        values = {}
        for spec in signed_fields(self._places, name):
            value = holder.value(spec.name)
            if value != type(holder).model_fields[spec.attribute].default:
                values[spec.name] = self._field(holder, spec, value)
        values["reviews"] = self._accepted_reviews(name)
        return _without_empties(values)

    def _field(self, holder: Model, spec: FieldSpec, value: Any) -> Any:
        if not isinstance(holder, Correction) or spec.name not in ("target", "was", "now"):
            return self._value(holder, spec, value)
        place = self._places.find_or_none(holder.target)
        if not place:
            return _standard(value)
        if spec.name == "target":
            return _standard([self._id(ids.within(self._entry.id, place.name)), place.field])
        if not place.holds_value:
            return _standard(value)
        return self._earlier_value(place, value)

    def _earlier_value(self, place: Place, raw: Any) -> Any:
        """A correction's `was` or `now` is read as a value of the field that was corrected."""
        holder = self._places.holder(place)
        spec = self._places.spec(place)
        if holder.link_field_of(spec.name):
            try:
                return self._value(holder, spec, self._places.typed(place, raw))
            except ValueError:
                return _standard(raw)
        if isinstance(raw, str) and spec.has(PROSE):
            return self._prose(raw, spec)
        return _standard(raw)

    def _value(self, holder: Model, spec: FieldSpec, value: Any) -> Any:
        if not value:
            return ""
        if spec.link:
            return _standard([self._id(ids.whole(ref, self._entry.id)) for ref in as_list(value)])
        if narrowed := holder.link_field_of(spec.name):
            return self._id(f"{holder.value(narrowed)}.{value}")
        if spec.name == "allow":
            return self._allowances(value)
        if not spec.has(PROSE):
            return _standard(value)
        if isinstance(value, dict):
            return {collapse(key): self._prose(value[key], spec) for key in sorted(value)}
        return _standard([self._prose(text, spec) for text in as_list(value)])

    def _allowances(self, allow: dict[str, str]) -> list[list[str]]:
        """They are sorted by rule alone, since an id may be respelled."""
        allowances = []
        for key in sorted(allow, key=lambda key: key.partition(" ")[0]):
            rule, _, subject = key.partition(" ")
            if subject:
                subject = self._id(ids.whole(subject, self._entry.id))
            allowances.append([rule, subject, self._prose(allow[key])])
        return allowances

    def _accepted_reviews(self, name: str) -> list[list[str]]:
        """Whoever accepts a review signs what it is of, so its words are signed with that."""
        reviews = []
        for review in sorted(self._entry.reviews, key=lambda review: review.date):
            if review.accepted and review.target == name:
                challenge = self._id(ids.whole(review.of, self._entry.id))
                reviews.append([challenge, self._prose(review.why)])
        return reviews

    def _prose(self, text: str, spec: FieldSpec | None = None) -> str:
        text = collapse(text)
        is_in_a_work = spec is not None and spec.has(IN_WORK)
        pieces = []
        position = 0
        for start, end in mentions.spans(text, self._entry.PREFIXES):
            is_a_row_number = "-" not in text[start:end]
            if is_a_row_number and is_in_a_work:
                continue
            if is_a_row_number and (part := _PART_AFTER_A_ROW.match(text, end)):
                end = part.end()
            if _prefix_of(text[start:end]) in self._prefixes:
                pieces += [text[position:start], self._id(text[start:end])]
                position = end
        return "".join(pieces) + text[position:]

    def _id(self, ref: str) -> str:
        self.named.append(ref)
        return _AN_ID


def _standard(value: Any) -> Any:
    """One form for all ways to write a value. A list of one is that one, and all empties are ""."""
    if isinstance(value, Model):
        value = value.model_dump(exclude_defaults=True)
    if isinstance(value, str):
        return collapse(value)
    if isinstance(value, dict):
        return _without_empties({key: _standard(inner) for key, inner in value.items()}) or ""
    if isinstance(value, list | tuple):
        elements = [element for element in map(_standard, value) if element != ""]
        if len(elements) == 1:
            return elements[0]
        return elements or ""
    return value or ""


def _without_empties(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}
