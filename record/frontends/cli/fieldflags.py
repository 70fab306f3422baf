"""Reading the arguments of `new` and `set`, whose flags follow from the schema and whose values are any text."""

import contextlib
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from typer.core import TyperCommand

from record.frontends.cli.app import root
from record.model.errors import RecordError, UsageError

if TYPE_CHECKING:
    from record.model.registry import Registry

# Where a command finds, in its context's `meta`, the values of each field that was given as a flag.
FIELDS = "fields"
_LIST_CHANGES = ("--add", "--remove")


def registry_here() -> "Registry":
    from record.engine.settingsfile import read_settings, settings_bytes
    from record.model.registry import BUILT_IN

    with contextlib.suppress(RecordError):
        return read_settings(settings_bytes(root()))[1]
    return BUILT_IN


class _OwnParsing(TyperCommand):
    def _takes_a_value(self, context: Any) -> dict[str, bool]:
        """By each option that the command declares."""
        options = (one for one in self.get_params(context) if one.param_type_name == "option")
        return {name: not getattr(one, "is_flag", False) for one in options for name in one.opts}


class WithFieldFlags(_OwnParsing):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        from record.operations.new import models_to_add

        specs = (
            spec
            for model in models_to_add(registry_here()).values()
            for spec in model.fields().values()
        )
        switches, declared = {spec.name for spec in specs if spec.is_flag}, self._takes_a_value(ctx)
        rest, words = list[str](), iter(args)
        given: dict[str, list[str]] = ctx.meta.setdefault(FIELDS, {})
        for word in words:
            flag, has_value, value = word.partition("=")
            name = flag[2:].replace("-", "_")
            if flag in declared or not flag.startswith("--") or not name:
                rest += [word, *_next_word(words)] if declared.get(word) else [word]
            elif has_value or name in switches:
                given.setdefault(name, []).append(value if has_value else "true")
            elif (following := _next_word(words)) or ctx.resilient_parsing:
                given.setdefault(name, []).extend(following)
            else:
                raise UsageError(f"{flag} needs a value")
        return super().parse_args(ctx, rest)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        from record.operations.new import models_to_add, plain_fields

        for kind, model in models_to_add(registry_here()).items():
            with formatter.section(f"Fields of a {kind}, with * on those it needs"):
                formatter.write_dl(
                    [
                        (
                            f"--{name.replace('_', '-')}{'*' * (name in model.required())}",
                            spec.description,
                        )
                        for name, spec in plain_fields(model).items()
                    ]
                )


class WithAnyValue(_OwnParsing):
    """A value may start with a dash, and may stand before or after --add and --remove."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        declared, options, values, words, change = (
            self._takes_a_value(ctx),
            list[str](),
            list[str](),
            iter(args),
            "",
        )
        for word in words:
            if word == "--":
                values += words
            elif word in _LIST_CHANGES:
                change, options = (
                    word,
                    options + [one for value in values[1:] for one in (word, value)],
                )
                del values[1:]
            elif word.partition("=")[0] in declared:
                options += [word, *_next_word(words)] if declared.get(word) else [word]
            elif change and values:
                options += [change, word]
            else:
                values.append(word)
        return super().parse_args(ctx, [*options, "--", *values] if values else options)


def _next_word(words: Iterator[str]) -> list[str]:
    return list(islice(words, 1))
