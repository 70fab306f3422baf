"""Declaring a query, and asking one.

Each module of `record.service.queries` holds one `QUERY`, and is named for it. Its command and its
tool follow from that declaration, so a new query needs only a new module there.
"""

import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

import msgspec

from record.engine.snapshot import Snapshot
from record.model.findings import Finding
from record.service import queries
from record.service.arguments import RequestT, read_request
from record.service.core import Service, on_day, unsound_because

ResultT = TypeVar("ResultT")
# One result of a tool that gives a list.
Listed = dict[str, Any]


def _no_remarks(result: object) -> Sequence[str]:
    return ()


def _never(result: object) -> bool:
    return False


class Tool(msgspec.Struct, Generic[ResultT], frozen=True, kw_only=True):
    """How an agent is offered a query."""

    # By default, the query's own help.
    description: str = ""
    # Gives the result as a list, which the agent gets in pages. Without it, the agent gets the
    # query's text, in pages too.
    listing: Callable[[Snapshot, ResultT], Sequence[Listed]] | None = None
    # How many of the list make a page, unless the agent says.
    page_size: int = 10
    remarks: Callable[[ResultT], Sequence[str]] = _no_remarks
    # Whether, given these arguments, the answer is so long that it should wait until every paper
    # is indexed. The agent would otherwise have to ask again, and pay for it twice.
    waits_for_papers: Callable[[Mapping[str, Any]], bool] = _never


class LoadsItsRecord(msgspec.Struct, Generic[RequestT, ResultT], frozen=True):
    """Runs a query that may be about other files than those on disk, such as git's index."""

    serve: Callable[[Service, RequestT], ResultT]
    record_of: Callable[[ResultT], Snapshot]


class Query(msgspec.Struct, Generic[RequestT, ResultT], frozen=True, kw_only=True):
    """A question about the record, declared once for every front end."""

    name: str
    help: str
    # Its fields are annotated as `record.service.arguments` describes. One that is called `as_of`
    # chooses the day of the snapshot that `run` gets.
    request: type[RequestT]
    run: Callable[[Service, Snapshot, RequestT], ResultT] | LoadsItsRecord[RequestT, ResultT]
    # The result for a person to read.
    text: Callable[[Snapshot, ResultT], str]
    # The result for a program. By default, the fields of a `msgspec.Struct`.
    json: Callable[[ResultT], Any] = msgspec.to_builtins
    # What the command says on standard error.
    remarks: Callable[[ResultT], Sequence[str]] = _no_remarks
    # Whether part of the job could not be done, so that the command fails after printing.
    is_incomplete: Callable[[ResultT], bool] = _never
    has_command: bool = True
    # With None, agents are not offered it.
    tool: Tool[ResultT] | None = Tool()

    @property
    def command_name(self) -> str:
        return self.name.replace("_", "-")

    def request_from(self, given: Mapping[str, Any]) -> RequestT:
        return read_request(self.request, given)

    def ask(self, service: Service, request: RequestT) -> "Answer[ResultT]":
        with service.lock:
            if isinstance(self.run, LoadsItsRecord):
                result = self.run.serve(service, request)
                record = self.run.record_of(result)
                return Answer(self, result, record, record)
            present = service.current()
            record = on_day(present, getattr(request, "as_of", None))
            return Answer(self, self.run(service, record, request), record, present)


class Answer(Generic[ResultT]):
    """A query's result, and the forms in which a front end can present it."""

    def __init__(
        self, query: Query[Any, ResultT], result: ResultT, record: Snapshot, present: Snapshot
    ) -> None:
        self.result = result
        self._query = query
        # The snapshot that answered, which may be of a past day, and the one that it came from.
        self._record = record
        self._present = present

    def json(self) -> Any:
        return self._query.json(self.result)

    def text(self) -> str:
        return self._query.text(self._record, self.result)

    def listing(self) -> Sequence[Listed]:
        """For a query whose tool gives a list."""
        tool = self._query.tool
        assert tool and tool.listing
        return tool.listing(self._record, self.result)

    def subject(self) -> tuple[str, list[str]]:
        """The id and the marks of the thing that the result is about, if it has an `id`."""
        # The hook asks a query too, and has no use for this module.
        from record.search.hits import marks_shown

        ref = getattr(self.result, "id", "")
        if not ref:
            return "", []
        return ref, marks_shown(self._record, ref)

    def version_of(self, ref: str) -> str | None:
        """The version of an entry, item or section as it was read, for a write's `based_on`."""
        # Only a front end that writes should pay for loading the operations.
        from record.operations.versions import version_of

        return version_of(self._record, ref)

    def unsound_because(self) -> list[Finding]:
        return unsound_because(self._present)


def query_names() -> list[str]:
    """The name of every query. None of them is loaded."""
    return sorted(module.name for module in pkgutil.iter_modules(queries.__path__))


def query_named(name: str) -> Query[Any, Any]:
    module = importlib.import_module(f"{queries.__name__}.{name}")
    query: Query[Any, Any] = module.QUERY
    return query
