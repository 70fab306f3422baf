"""The public Python API."""

from record.frontends.api.edit import transaction
from record.frontends.api.loaded import Record, load
from record.model.errors import RecordError
from record.model.findings import Finding

__all__ = ["Finding", "Record", "RecordError", "load", "transaction"]
