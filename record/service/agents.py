"""What an AI agent may write, and what it is told of each write."""

import contextlib
from collections.abc import Collection, Iterator, Mapping

import msgspec

from record.analysis.staleness import all_stale
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.errors import RecordError, UsageError, argument
from record.model.kinds import CLAIM, CORRECTION, WORK
from record.operations.new import Created
from record.operations.remove import Removed
from record.operations.review import Reviewed
from record.operations.set import Changed
from record.operations.transaction import Operation, Transaction
from record.search.hits import marks_shown
from record.service.core import Service
from record.service.editing import AddReview, Correct, New, Remove, Set
from record.service.gonestale import newly_stale
from record.service.transactions import WriteOptions, open_transaction
from record.text.plain import listing
from record.views.checking import quotation_view
from record.views.contract import QuotationView

# An agent never signs off, and never changes an id.
AgentRequest = New | Set | Correct | AddReview | Remove
# The names by which a `Fix` refers to such operations.
AGENT_OPERATIONS = ("New", "Set", "Correct", "AddReview")
# An agent that could choose a work's file could read any file on the machine, through
# `read_source` or through the check of a quotation.
FIELD_FOR_PEOPLE_ONLY = "file"


class AgentWrote(msgspec.Struct, frozen=True):
    # What was made, or for `Set` and `AddReview` their target.
    id: str
    marks: list[str]
    # For a claim, whether and where its quotation is in the paper.
    quotation: QuotationView | None
    # What has gone stale by it.
    stale: list[str]
    # For `Remove`, what is gone.
    removed: Removed | None


def agent_named(service: Service, name: str) -> str:
    """The agent's name as record.yaml spells it. No server may write in a person's name."""
    settings = service.current().settings
    if settings.is_agent(name):
        return settings.contributor_named(name)
    agents = [
        contributor for contributor in settings.contributors if settings.is_agent(contributor)
    ]
    choices = listing(agents, "or") or "there is none yet"
    raise UsageError(
        f"{argument('by')} must name a contributor with `agent: true` in record.yaml ({choices}); "
        f"or give {argument('read_only')}",
        field="by",
    )


def work_to_read(service: Service, name: str) -> str:
    """The id of the work of which an agent is asked to file a reading."""
    return find(service.current(), name, WORK, field="work")


@contextlib.contextmanager
def open_as_agent(service: Service, options: WriteOptions) -> Iterator[Transaction]:
    """One transaction, by the agent that `options` names."""
    with open_transaction(service, options) as opened:
        if not opened.is_by_an_agent:
            raise RecordError(
                f"{options.by} is no longer an agent in record.yaml, so nothing is written",
                field="by",
            )
        opened.may_choose_papers = False
        yield opened


def write_as_agent(service: Service, request: AgentRequest, options: WriteOptions) -> AgentWrote:
    with open_as_agent(service, options) as opened:
        stale_before = all_stale(opened.record)
        ref, removed = _run(opened, request)
    record = opened.record
    return AgentWrote(
        id=ref,
        marks=[] if removed else marks_shown(record, ref),
        quotation=None if removed else _quotation_touched(record, ref),
        stale=gone_stale_since(record, stale_before),
        removed=removed,
    )


def gone_stale_since(record: Snapshot, stale_before: Mapping[str, Collection[str]]) -> list[str]:
    stale: list[str] = []
    for group in newly_stale(record, stale_before):
        stale += [dependent.id for dependent in group.dependents]
    return list(dict.fromkeys(stale))


def _run(opened: Transaction, request: AgentRequest) -> tuple[str, Removed | None]:
    """Returns the id of what was written, and what was removed if anything was."""
    if isinstance(request, Correct):
        return opened.run(request).corrections[0], None
    if isinstance(request, Remove):
        removed = opened.run(request)
        return removed.id, removed
    operation: Operation[Created | Changed | Reviewed] = request
    return opened.run(operation).id, None


def _quotation_touched(record: Snapshot, ref: str) -> QuotationView | None:
    """The quotation of the claim that was written, or that was corrected."""
    corrected = getattr(record.item(ref), "place", None) if CORRECTION.names(ref) else None
    if corrected:
        ref = ids.within(ids.entry_of(ref), corrected.name)
    if not CLAIM.names(ref):
        return None
    return quotation_view(record, ref)
