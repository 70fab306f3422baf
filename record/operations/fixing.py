"""Turning a fix, with a person's answers, into an operation that can be run."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from record.model.errors import UsageError, argument
from record.model.fixes import Fix
from record.operations.combine import Combine
from record.operations.correct import Correct
from record.operations.handedits import RecordEdits
from record.operations.new import New
from record.operations.rename import Rename
from record.operations.review import AddReview
from record.operations.set import Set
from record.operations.signoff import SignOff
from record.operations.transaction import Operation

# The request classes, by the name that a fix gives them.
_REQUESTS: dict[str, type[Any]] = {
    request.__name__: request
    for request in (New, Set, Correct, AddReview, RecordEdits, Rename, Combine, SignOff)
}


def operation_for(fix: Fix, answers: Mapping[str, Any] | None = None) -> Operation[Any]:
    """The operation that carries out a fix.

    `answers` has a value for each argument that the fix needs, and may override the others.
    A merge is refused, since it drives git and so cannot be part of a transaction.
    """
    answers = answers or {}
    request = _REQUESTS.get(fix.operation)
    if request is None:
        raise UsageError("a merge cannot be part of another change; run `record merge`", fix=fix)
    for name in fix.needs:
        if answers.get(name) in (None, ""):
            raise UsageError(f"this fix needs {argument(name)}", field=name)
    known = {field.name for field in dataclasses.fields(request)}
    for name in answers:
        if name not in known:
            raise UsageError(f"this fix takes no {argument(name)}", field=name)
    operation: Operation[Any] = request(**{**fix.arguments, **answers})
    return operation
