"""A literature record that tracks claims, corrections and who had each idea first.

The names in `__all__` are the public API, which docs/api.md describes. All else is private.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from record.frontends.api import Record, load, transaction
    from record.model.errors import RecordError
    from record.model.findings import Finding

__version__ = "1.0.0"
__all__ = ["Finding", "Record", "RecordError", "load", "transaction"]


def __getattr__(name: str) -> Any:
    # On first use, so that the command starts without them.
    if name in __all__:
        from record.frontends import api

        return getattr(api, name)
    raise AttributeError(f"module 'record' has no attribute {name!r}")
