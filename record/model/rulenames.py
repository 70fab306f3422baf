"""The names that `rules` in record.yaml, and `allow` in an entry, may give.

Rules are declared in a layer above the model, which the model may not import. So the package's
`__init__` hands over a function that lists them, and it is called only when a name must be checked.
"""

from collections.abc import Callable, Mapping

from record.text.plain import did_you_mean, shorten

# Gives the default severity, by name, of each rule that judges a record.
RuleSource = Callable[[], Mapping[str, str]]

_source: RuleSource = dict


def use_rules_from(source: RuleSource) -> None:
    global _source
    _source = source


def warning_rule(name: str) -> str:
    """The standard spelling of a rule that only warns. No other can be changed or allowed."""
    name = name.strip().lower()
    severities = _source()
    if severities.get(name) == "error":
        raise ValueError(f"{name} is always an error; only a warning can be changed or allowed")
    if name not in severities:
        warnings = [rule for rule, severity in severities.items() if severity == "warning"]
        raise ValueError(f"“{shorten(name, 60)}” is not a rule; {did_you_mean(name, warnings)}")
    return name
