"""The public Python API."""

from record.frontends.api.reading import Record, load
from record.frontends.api.writing import transaction
from record.model.errors import RecordError
from record.model.findings import Finding

__all__ = ["Finding", "Record", "RecordError", "load", "transaction"]
