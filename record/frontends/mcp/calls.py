"""What a tool can learn of the call that it serves. Each call runs on a thread of its own."""

import math
from contextvars import ContextVar
from typing import Any

from anyio import from_thread
from mcp.server.mcpserver import Context

# The SDK's context of the call, which the thread that serves it inherits.
CURRENT_CALL: ContextVar[Context[Any, Any] | None] = ContextVar("call", default=None)


def stop_if_cancelled() -> None:
    """The SDK sends no answer to a cancelled call, but would let its thread run to the end."""
    from_thread.check_cancelled()


class ProgressReports:
    """The SDK sends them only to a client that asked for them."""

    def __init__(self, message: str) -> None:
        self._message = message
        self._last_sent = -math.inf

    def report(self, done: int, total: int) -> None:
        """A total of 0 means that it is not yet known."""
        stop_if_cancelled()
        context = CURRENT_CALL.get()
        # The protocol demands that each report be greater than the last.
        if context and done > self._last_sent:
            self._last_sent = done
            from_thread.run(context.report_progress, done, total or None, self._message)
