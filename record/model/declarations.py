"""Kinds, fields and links of the owner's own, as record.yaml declares them, and their faults.

`declared.py` makes models of these. The docstrings of the classes and the descriptions of their
fields are published in `schemas/`.
"""

import functools
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Any, Final, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, TypeAdapter, ValidationError, WithJsonSchema

from record.model import ids
from record.model.base import Model
from record.model.entries import Entry, Note, OwnEntry, Row, Work
from record.model.fields import Many, choice
from record.model.kinds import ENTRY_KINDS, ITEM_KINDS, SECTION
from record.model.traits import Trait, field
from record.model.vocabulary import FIELD_TYPES, STATUSES
from record.text.plain import did_you_mean, listing

# The model of each built-in kind, by prefix.
_BUILT_IN: dict[str, type[Entry]] = {model.KIND.prefix: model for model in (Work, Note, Row)}
# The names that a kind of one's own cannot have. "record" names the schema of record.yaml.
_TAKEN_NAMES = (
    *(kind.name for kind in ENTRY_KINDS),
    *(kind.name for kind in ITEM_KINDS),
    SECTION,
    "record",
)
# With this for `depends`, a link to a work depends on the claims of its readings too.
READINGS: Final = "readings"
# What starts the ids of a kind.
_PREFIX = re.compile("[A-Z]{1,20}")
# What a kind is called, which also names its folder.
_KIND_NAME = re.compile("[a-z][a-z0-9-]{0,39}")
# The name of a field, a link or a backlink.
_KEY = re.compile("[a-z][a-z0-9_]{0,59}")


def _lower_case(text: str) -> str:
    return text.strip().lower()


def _upper_case(text: str) -> str:
    return text.strip().upper()


def _mapping_if_empty(value: Any) -> Any:
    return value or {}


def _flag_or_readings(value: Any) -> Any:
    if isinstance(value, bool):
        return value
    if _lower_case(str(value)) == READINGS:
        return READINGS
    try:
        return _flag_reader().validate_python(value)
    except ValidationError:
        raise ValueError(f"write true, false or {READINGS}") from None


@functools.cache
def _flag_reader() -> TypeAdapter[bool]:
    return TypeAdapter(bool)


_Depends = Annotated[
    bool | Literal["readings"],
    BeforeValidator(_flag_or_readings),
    # An editor completes from the first, and accepts what it does for any other flag.
    WithJsonSchema({"anyOf": [{"const": READINGS}, {"type": ["boolean", "string", "null"]}]}),
]
_Word = Annotated[str, AfterValidator(_lower_case)]
Prefix = Annotated[str, AfterValidator(_upper_case)]
# A name with nothing after it takes all the defaults.
MayBeEmpty = BeforeValidator(_mapping_if_empty)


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
    depends: _Depends = field(
        "True if it works as `rests_on` does. With `readings`, an error in a claim that was read "
        "in a work reaches it too.",
        default=False,
    )
    converse: _Word = field("The name of its backlink. Its own name, if it holds both ways.")


class KindDeclaration(Model):
    """A kind of entry of your own, or more fields and links for a built-in one."""

    name: _Word = field(
        "What to call one, such as `account`. Its files go to a folder of that name."
    )
    title: str = field("What to call them all in menus and indexes, such as `Accounts`.")
    own_fields: dict[str, Annotated[FieldDeclaration, MayBeEmpty]] = field(
        "By name.", default={}, key="fields"
    )
    links: dict[str, Annotated[LinkDeclaration, MayBeEmpty]] = field("By name.", default={})


# The declarations of a record, by prefix.
Kinds = Mapping[str, KindDeclaration]


class Fault(NamedTuple):
    """A wrong declaration."""

    # The keys that lead to it in record.yaml, from the kind's prefix on.
    keys: tuple[str, ...]
    message: str


def base_model(prefix: str) -> type[Entry]:
    """The model that a kind's declared fields are added to."""
    return _BUILT_IN.get(prefix, OwnEntry)


def name_of_kind(prefix: str, kind: KindDeclaration) -> str:
    if prefix in _BUILT_IN:
        return _BUILT_IN[prefix].KIND.name
    return kind.name or prefix.lower()


def is_free_kind_name(name: str) -> bool:
    return name not in _TAKEN_NAMES


def extends_the_status(prefix: str, name: str) -> bool:
    """Whether this declares more values for a work's `status`.

    No other built-in field takes more values, since the rules give a meaning to each of theirs.
    """
    return base_model(prefix) is Work and name == "status"


def faults_in(kinds: Kinds, remotes: Collection[str]) -> Iterator[Fault]:
    """`remotes` holds the prefixes of other records."""
    names_in_use: set[str] = set()
    for prefix, kind in kinds.items():
        fault = _fault_of_kind(prefix, kind, remotes, names_in_use)
        if fault:
            yield fault
        else:
            names_in_use.add(name_of_kind(prefix, kind))
        for name, declaration in kind.own_fields.items():
            yield from _faults_of_field(prefix, name, declaration)
        for name, link in kind.links.items():
            yield from _faults_of_link(kinds, prefix, name, link)


def _fault_of_kind(
    prefix: str, kind: KindDeclaration, remotes: Collection[str], names_in_use: set[str]
) -> Fault | None:
    name = name_of_kind(prefix, kind)
    at_name = (prefix, "name")
    if prefix in _BUILT_IN:
        if kind.name in ("", name):
            return None
        return Fault(at_name, f"{prefix} is built in, and is called {name}; leave `name` out")
    if not _PREFIX.fullmatch(prefix):
        message = f"“{prefix}” cannot start an id; write capital letters alone, such as THEORY"
        return Fault((prefix,), message)
    if prefix in remotes:
        return Fault((prefix,), f"{prefix} is also a remote's prefix; rename one of them")
    if not _KIND_NAME.fullmatch(name):
        return Fault(at_name, f"“{name}” cannot name a folder; write letters, digits and hyphens")
    if not is_free_kind_name(name) or name in names_in_use:
        message = f"“{name}” is the name of another kind; give {prefix} a `name` such as own-{name}"
        return Fault(at_name, message)
    return None


def _faults_of_key(keys: tuple[str, str, str]) -> Iterator[Fault]:
    """The faults of the name of a field or link, which is the last of the keys."""
    prefix, _, name = keys
    if not _KEY.fullmatch(name):
        cure = "write lower-case letters, digits and underscores, such as promote_when"
        yield Fault(keys, f"“{name}” cannot be a key; {cure}")
    elif name in base_model(prefix).fields():
        yield Fault(keys, f"`{name}` is already a key of every {prefix} entry; choose another name")


def _faults_of_field(prefix: str, name: str, declaration: FieldDeclaration) -> Iterator[Fault]:
    keys = (prefix, "fields", name)
    values = declaration.values
    is_status = extends_the_status(prefix, name)
    if is_status:
        values = (*STATUSES, *values)
    else:
        yield from _faults_of_key(keys)

    if values and declaration.type != "text":
        message = "a field with `values` holds one of those words; leave `type` out"
        yield Fault((*keys, "type"), message)
    if declaration.many and (is_status or declaration.type == "flag"):
        yield Fault((*keys, "many"), f"`{name}` holds one value; leave `many` out")
    unknown = [value for value in declaration.retired if value not in values]
    if unknown:
        message = f"{listing(unknown)} is not among its `values`; add it there"
        yield Fault((*keys, "retired"), message)


def _faults_of_link(kinds: Kinds, prefix: str, name: str, link: LinkDeclaration) -> Iterator[Fault]:
    keys = (prefix, "links", name)
    yield from _faults_of_key(keys)
    if name in kinds[prefix].own_fields:
        yield Fault(keys, f"`{name}` is also one of this kind's fields; rename one of them")

    prefixes = list(dict.fromkeys([*ids.BUILT_IN, *kinds]))
    for target in link.to:
        if target not in prefixes:
            message = f"{target} is not the prefix of a kind; {did_you_mean(target, prefixes)}"
            yield Fault((*keys, "to"), message)

    if link.depends == READINGS and link.to and Work.KIND.prefix not in link.to:
        message = "only a work has readings; write `depends: true`, or add LIT to `to`"
        yield Fault((*keys, "depends"), message)

    if link.converse == name and link.depends:
        cure = "leave `depends` out, or rename its converse"
        yield Fault((*keys, "depends"), f"a link that holds both ways would rest on itself; {cure}")
    elif link.converse and not _KEY.fullmatch(link.converse):
        cure = "write lower-case letters, digits and underscores"
        yield Fault((*keys, "converse"), f"“{link.converse}” cannot name a backlink; {cure}")
    elif link.converse and link.converse != name:
        for target in _kinds_that_declare_the_converse(kinds, link):
            cure = f"remove `{link.converse}` from {target}"
            yield Fault(
                (*keys, "converse"), f"a converse is worked out, and is never a key; {cure}"
            )


def _kinds_that_declare_the_converse(kinds: Kinds, link: LinkDeclaration) -> Iterator[str]:
    for target in link.to:
        kind = kinds.get(target)
        if kind and (link.converse in kind.own_fields or link.converse in kind.links):
            yield target
