"""Kinds, fields and links of the owner's own, as record.yaml declares them."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from record.model import ids
from record.model.base import Model
from record.model.entries import Entry, Note, OwnEntry, Row, Work
from record.model.fields import Many, choice
from record.model.kinds import ENTRY_KINDS, ITEM_KINDS, SECTION
from record.model.traits import Trait, field
from record.model.vocabulary import FIELD_TYPES, STATUSES
from record.text.plain import did_you_mean, listing

_Word = Annotated[str, AfterValidator(lambda text: text.strip().lower())]
Prefix = Annotated[str, AfterValidator(lambda text: text.strip().upper())]
# A name with nothing after it takes all the defaults.
MayBeEmpty = BeforeValidator(lambda given: given or {})
_BUILT_IN: dict[str, type[Entry]] = {model.KIND.prefix: model for model in (Work, Note, Row)}
_TAKEN_NAMES = (
    *(kind.name for kind in ENTRY_KINDS),
    *(kind.name for kind in ITEM_KINDS),
    SECTION,
    "record",
)
_KEY = re.compile(r"[a-z][a-z0-9_]{0,59}")


class FieldDeclaration(Model):
    """A field of your own."""

    type: str = choice("What it holds. Prose is Markdown.", FIELD_TYPES, Trait.NONE, default="text")
    values: Many[_Word] = field("The words that it may hold.", default=())
    retired: Many[_Word] = field("Those values with which an entry is no evidence.", default=())
    many: bool = field("True for a list.", default=False)
    is_required: bool = field(
        "True if every entry but a draft needs it.", default=False, key="required"
    )
    challenges: bool = field(
        "True if an error in it makes what rests on the entry stale.", default=False
    )


class LinkDeclaration(Model):
    """A link of your own. It holds a list of references."""

    to: Many[Prefix] = field(
        "The prefixes of the kinds that it may name. With none, any.", default=()
    )
    is_required: bool = field(
        "True if every entry but a draft needs it.", default=False, key="required"
    )
    depends: bool = field("True if it works as `rests_on` does.", default=False)
    converse: _Word = field("The name of its backlink. Its own name, if it holds both ways.")


class KindDeclaration(Model):
    """A kind of entry of your own, or more fields and links for a built-in one."""

    name: _Word = field(
        "What to call one, such as `account`. Its files go to a folder of that name."
    )
    own_fields: dict[str, Annotated[FieldDeclaration, MayBeEmpty]] = field(
        "By name.", default={}, key="fields"
    )
    links: dict[str, Annotated[LinkDeclaration, MayBeEmpty]] = field("By name.", default={})


Kinds = Mapping[str, KindDeclaration]
# The keys that lead to a wrong declaration, from the kind's prefix on, and what to do about it.
Fault = tuple[tuple[str, ...], str]


def base_model(prefix: str) -> type[Entry]:
    return _BUILT_IN.get(prefix, OwnEntry)


def name_of_kind(prefix: str, kind: KindDeclaration) -> str:
    return _BUILT_IN[prefix].KIND.name if prefix in _BUILT_IN else kind.name or prefix.lower()


def is_free_kind_name(name: str) -> bool:
    return name not in _TAKEN_NAMES


def extends_the_status(prefix: str, name: str) -> bool:
    """The one built-in field that takes more values. The others' words have meanings in the rules."""
    return base_model(prefix) is Work and name == "status"


def faults_in(kinds: Kinds, remotes: Collection[str]) -> Iterator[Fault]:
    names: dict[str, str] = {}
    for prefix, kind in kinds.items():
        yield from _of_a_kind(prefix, kind, remotes, names)
        for name, declared in kind.own_fields.items():
            yield from (
                ((prefix, "fields", name, *at), cure)
                for at, cure in _of_a_field(prefix, name, declared)
            )
        for name, link in kind.links.items():
            yield from (
                ((prefix, "links", name, *at), cure)
                for at, cure in _of_a_link(kinds, prefix, name, link)
            )


def _of_a_kind(
    prefix: str, kind: KindDeclaration, remotes: Collection[str], names: dict[str, str]
) -> Iterator[Fault]:
    name = name_of_kind(prefix, kind)
    if prefix in _BUILT_IN:
        if kind.name not in ("", name):
            yield (prefix, "name"), f"{prefix} is built in, and is called {name}; leave `name` out"
    elif not re.fullmatch("[A-Z]{1,20}", prefix):
        yield (
            (prefix,),
            f"“{prefix}” cannot start an id; write capital letters alone, such as THEORY",
        )
    elif prefix in remotes:
        yield (prefix,), f"{prefix} is also a remote's prefix; rename one of them"
    elif not re.fullmatch("[a-z][a-z0-9-]{0,39}", name):
        yield (prefix, "name"), f"“{name}” cannot name a folder; write letters, digits and hyphens"
    elif not is_free_kind_name(name) or names.setdefault(name, prefix) != prefix:
        yield (
            (prefix, "name"),
            f"“{name}” is the name of another kind; give {prefix} a `name` such as own-{name}",
        )


def _of_a_name(prefix: str, name: str) -> Iterator[Fault]:
    if not _KEY.fullmatch(name):
        yield (
            (),
            f"“{name}” cannot be a key; write lower-case letters, digits and underscores, such as promote_when",
        )
    elif name in base_model(prefix).fields():
        yield (), f"`{name}` is already a key of every {prefix} entry; choose another name"


def _of_a_field(prefix: str, name: str, declared: FieldDeclaration) -> Iterator[Fault]:
    is_status = extends_the_status(prefix, name)
    values = (*STATUSES, *declared.values) if is_status else declared.values
    yield from () if is_status else _of_a_name(prefix, name)
    if values and declared.type != "text":
        yield ("type",), "a field with `values` holds one of those words; leave `type` out"
    if declared.many and (is_status or declared.type == "flag"):
        yield ("many",), f"`{name}` holds one value; leave `many` out"
    if unknown := [value for value in declared.retired if value not in values]:
        yield ("retired",), f"{listing(unknown)} is not among its `values`; add it there"


def _of_a_link(kinds: Kinds, prefix: str, name: str, link: LinkDeclaration) -> Iterator[Fault]:
    known = list(dict.fromkeys([*ids.BUILT_IN, *kinds]))
    yield from _of_a_name(prefix, name)
    if name in kinds[prefix].own_fields:
        yield (), f"`{name}` is also one of this kind's fields; rename one of them"
    for target in (one for one in link.to if one not in known):
        yield ("to",), f"{target} is not the prefix of a kind; {did_you_mean(target, known)}"
    if link.converse == name and link.depends:
        yield (
            ("depends",),
            "a link that holds both ways would rest on itself; leave `depends` out, or rename its converse",
        )
    elif link.converse and not _KEY.fullmatch(link.converse):
        yield (
            ("converse",),
            f"“{link.converse}” cannot name a backlink; write lower-case letters, digits and underscores",
        )
    elif link.converse not in ("", name):
        for target in (one for one in link.to if one in kinds):
            if link.converse in (*kinds[target].own_fields, *kinds[target].links):
                yield (
                    ("converse",),
                    f"a converse is worked out, and is never a key; remove `{link.converse}` from {target}",
                )
