"""Reading the arguments of `new` and `set`, which typer cannot do alone.

The flags of `new` follow from the record's schema, and the value of `set` may be any text.
"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand

from record.frontends.cli import flag_for
from record.frontends.cli.app import OUTPUTS
from record.model.errors import UsageError
from record.service.setup import KindToAdd, kinds_to_add

# The key in a context's `meta` under which the values of each field's flag are gathered.
_FIELDS = "fields"
# The key under which the word that follows `new` is kept, for the help.
_KIND_CALLED = "kind called"
# The options of `set` that change a list.
_LIST_OPTIONS = ("--add", "--remove")


def format_given(context: typer.Context) -> dict[str, str]:
    """The command's own `format`, unless it is only the default."""
    source = context.get_parameter_source("form")
    if source and source.name == "DEFAULT":
        return {}
    return {"format": context.params["form"]}


def field_values(context: typer.Context) -> dict[str, str | list[str]]:
    """What was given for each field of `new`. A flag that was repeated gives a list."""
    gathered: dict[str, list[str]] = context.meta[_FIELDS]
    return {field: values if len(values) > 1 else values[0] for field, values in gathered.items()}


class _OwnParsing(TyperCommand):
    def _declared_options(self, context: Any) -> dict[str, bool]:
        """For each option that the command declares, whether it takes a value."""
        takes_a_value = {}
        for parameter in self.get_params(context):
            if parameter.param_type_name == "option":
                for flag in parameter.opts:
                    takes_a_value[flag] = not getattr(parameter, "is_flag", False)
        return takes_a_value


class WithFieldFlags(_OwnParsing):
    """Any flag that the command does not declare gives the value of a field."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        declared = self._declared_options(ctx)
        kinds = kinds_to_add(Path())
        ctx.meta[_KIND_CALLED] = args[0].lower() if args else ""
        switches = _switches(kinds, called=ctx.meta[_KIND_CALLED])
        has_a_format_field = any("format" in kind.fields for kind in kinds)

        gathered: dict[str, list[str]] = ctx.meta.setdefault(_FIELDS, {})
        for_typer = []
        words = iter(args)
        for word in words:
            flag, equals_sign, value = word.partition("=")
            field = flag[2:].replace("-", "_")
            if flag == "--format" and has_a_format_field:
                values = [value] if equals_sign else _next_word(words)
                # A word that names no output can only be meant for the field.
                if values and values[0].lower() not in OUTPUTS:
                    gathered.setdefault(field, []).extend(values)
                else:
                    for_typer += [flag, *values]
                continue
            if flag in declared or not flag.startswith("--") or not field:
                for_typer += _with_its_value(word, words, declared)
                continue
            if equals_sign:
                values = [value]
            elif field in switches:
                values = ["true"]
            else:
                values = _next_word(words)
            # While a shell completes a command, its last flag may have no value yet.
            if not values and not ctx.resilient_parsing:
                raise UsageError(f"{flag} needs a value", field=field)
            gathered.setdefault(field, []).extend(values)
        return super().parse_args(ctx, for_typer)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        """Lists the fields of the kind that was named. With none named, lists the kinds."""
        kinds = {kind.name: kind for kind in kinds_to_add(Path())}
        kind = kinds.get(ctx.meta.get(_KIND_CALLED))
        if not kind:
            with formatter.section("Kinds"):
                formatter.write_text(", ".join(kinds))
                formatter.write_text("For the fields of one, run: record new KIND --help")
            return

        declared = self._declared_options(ctx)
        definitions = []
        for field, spec in kind.fields.items():
            star = "*" if field in kind.required else ""
            is_taken = flag_for(field) in declared
            name = kind.unambiguous_name(field) if is_taken else field
            definitions.append((flag_for(name) + star, spec.description))
        with formatter.section(f"Fields of a {kind.name}, with * on those it needs"):
            formatter.write_dl(definitions)


class WithAnyValue(_OwnParsing):
    """A value may start with a dash, and may stand before or after --add and --remove."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        declared = self._declared_options(ctx)
        options = []
        # The target, and then any values that no --add or --remove has claimed.
        positional: list[str] = []
        list_option = ""
        words = iter(args)
        for word in words:
            flag, _, _ = word.partition("=")
            if word == "--":
                positional += words
            elif word in _LIST_OPTIONS:
                list_option = word
                for value in positional[1:]:
                    options += [list_option, value]
                del positional[1:]
            elif flag in declared:
                options += _with_its_value(word, words, declared)
            elif list_option and positional:
                options += [list_option, word]
            else:
                positional.append(word)
        if not positional:
            return super().parse_args(ctx, options)
        return super().parse_args(ctx, [*options, "--", *positional])


def _switches(kinds: list[KindToAdd], called: str) -> set[str]:
    """The fields whose flags take no value. The kind that is called for has the last word."""
    switches: set[str] = set()
    for kind in kinds:
        switches |= kind.switches
    for kind in kinds:
        if kind.name == called:
            switches -= kind.fields.keys() - kind.switches
    return switches


def _with_its_value(word: str, following: Iterator[str], declared: dict[str, bool]) -> list[str]:
    """The word, and the next one too if the word is an option that takes a value."""
    if declared.get(word):
        return [word, *_next_word(following)]
    return [word]


def _next_word(words: Iterator[str]) -> list[str]:
    """A list of the next word, which is empty at the end."""
    return list(islice(words, 1))
