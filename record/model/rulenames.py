"""The names that `rules` in record.yaml, and `allow` in an entry, may give.

Rules are declared in a layer above the model, which the model may not import. So the package's
`__init__` hands over a function that lists them, and it is called only when a name must be checked.
"""

from collections.abc import Callable, Collection, Mapping

from record.text.plain import did_you_mean, shorten

# Gives the default severity, by name, of each rule. It is empty for one that judges no record.
RuleSource = Callable[[], Mapping[str, str]]

_source: RuleSource = dict


def use_rules_from(source: RuleSource) -> None:
    global _source
    _source = source


def warning_rule(name: str) -> str:
    """The standard spelling of a rule's name. One that is always an error is refused.

    Any unknown name may be a pattern's, which one value cannot tell. See `why_no_rule`.
    """
    name = name.strip().lower()
    if _source().get(name) == "error":
        raise ValueError(f"{name} is always an error; only a warning can be changed or allowed")
    return name


def why_no_rule(name: str, own_rules: Collection[str]) -> str:
    """Empty if it is the name of a built-in rule, or of one of the record's own."""
    if name in own_rules:
        return ""
    severities = _source()
    if severities.get(name):
        return ""
    warnings = [rule for rule, severity in severities.items() if severity == "warning"]
    advice = did_you_mean(name, [*warnings, *own_rules])
    return f"“{shorten(name, 60)}” is not a rule; {advice}"


def is_built_in_rule(name: str) -> bool:
    return name in _source()
