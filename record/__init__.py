"""A literature record that tracks claims, corrections and who had each idea first.

The names in `__all__` are the public API, which docs/api.md describes. All else is private.
"""

from typing import TYPE_CHECKING, Any

from record.model.rulenames import use_rules_from

if TYPE_CHECKING:
    from record.frontends.api import Record, load, transaction
    from record.model.errors import RecordError
    from record.model.findings import Finding

__version__ = "1.0.0"
__all__ = ["Finding", "Record", "RecordError", "load", "transaction"]


def __getattr__(name: str) -> Any:
    """The public names are loaded on first use, so that the command starts without them."""
    if name in __all__:
        from record.frontends import api

        return getattr(api, name)
    raise AttributeError(f"module 'record' has no attribute {name!r}")


def _rule_severities() -> dict[str, str]:
    from record.rules.catalogue import default_severities

    return default_severities()


# The model checks the names of rules, but lies below the rules and may not import them.
use_rules_from(_rule_severities)
