"""Asking the services a bounded number of times, and caching their replies."""

import hashlib
import time
from collections.abc import Callable
from typing import TypeVar

import tenacity

from record import __version__
from record.lookup import services
from record.lookup.connection import Connection
from record.lookup.services import BadRequestError, Service, ServiceError, UnreachableError
from record.model.errors import RecordError
from record.store.cache import Cache

Parsed = TypeVar("Parsed")

_MOST_ATTEMPTS = 3
# The seconds before the second attempt. Each later wait is twice as long.
_FIRST_WAIT = 0.5
# The cache holds the time at which arXiv may be asked again under this name.
_ARXIV_FREE_AT = "arxiv"
# What a parser raises when a reply has another shape than it should. Bad XML is a SyntaxError.
_PARSING_ERRORS = (ValueError, LookupError, TypeError, AttributeError, SyntaxError, RecursionError)


class Client:
    """The services, for one command. Call `finish` when all has been asked."""

    def __init__(self, cache: Cache, *, fresh_since: float) -> None:
        """A reply that was cached before the time `fresh_since` is not used."""
        user_agent = f"litrecord/{__version__}"
        self.crossref = services.crossref(user_agent)
        self.doi_org = services.doi_org()
        self.arxiv = services.arxiv()
        self.openalex = services.openalex()
        self._connection = Connection(user_agent, resolver=self.doi_org)
        self._cache = cache
        self._fresh_since = fresh_since
        self._first_unreachable: UnreachableError | None = None

        # arXiv's interval is long enough to reach from one command into the next.
        arxiv_free_at = cache.read(_ARXIV_FREE_AT, float) or 0
        self.arxiv.pause(min(arxiv_free_at - time.time(), self.arxiv.interval))

    def get(
        self, service: Service, path: str, parse: Callable[[str], Parsed], **query: str
    ) -> Parsed | None:
        """The parsed reply, or None if the service does not know the path. Raises ServiceError."""
        url = service.url.rstrip("/") + path
        cached = self._cached_body(url, query)
        if cached is not None:
            return parse(cached)

        service.raise_if_given_up()
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_may_retry),
            stop=tenacity.stop_after_attempt(_MOST_ATTEMPTS),
            wait=tenacity.wait_exponential(multiplier=_FIRST_WAIT),
            reraise=True,
        )
        try:
            parsed = retrying(self._fetch, service, url, query, parse)
        except ServiceError as error:
            self._note_failure(service, error)
            raise
        service.failures.clear()
        return parsed

    def finish(self) -> None:
        """Closes the connection. Raises RecordError if there turned out to be no network at all."""
        self._connection.close()
        arxiv_pause = self.arxiv.free_at - time.monotonic()
        self._cache.write(_ARXIV_FREE_AT, time.time() + arxiv_pause)
        if self._first_unreachable and not self._connection.has_reached_a_host:
            raise RecordError(
                f"{self._first_unreachable}; check the network. "
                "Nothing was checked, and nothing changed."
            )

    def _cached_body(self, url: str, query: dict[str, str]) -> str | None:
        cached = self._cache.read(_cache_name(url, query), tuple[float, str])
        if not cached:
            return None
        fetched_at, body = cached
        # A time in the future means that the clock was changed, and the reply's age is unknown.
        if self._fresh_since <= fetched_at <= time.time():
            return body
        return None

    def _fetch(
        self, service: Service, url: str, query: dict[str, str], parse: Callable[[str], Parsed]
    ) -> Parsed | None:
        """One attempt. A reply is cached only once it is known to parse."""
        body = self._connection.request(service, url, query)
        if body is None:
            return None
        try:
            parsed = parse(body)
        except _PARSING_ERRORS:
            if self._connection.was_passed_on:
                message = f"{service.name} leads to a host that sent no details of the work"
                raise ServiceError(message, may_retry=False) from None
            message = f"{service.name} sent a reply that cannot be read"
            raise ServiceError(message, may_retry=True) from None
        self._cache.write(_cache_name(url, query), (time.time(), body))
        return parsed

    def _note_failure(self, service: Service, error: ServiceError) -> None:
        """A failure counts against a service only if it is the service's own fault."""
        if not self._connection.was_passed_on and not isinstance(error, BadRequestError):
            service.failures.append(error)
        if isinstance(error, UnreachableError) and not self._first_unreachable:
            self._first_unreachable = error


def _may_retry(error: BaseException) -> bool:
    return isinstance(error, ServiceError) and error.may_retry


def _cache_name(url: str, query: dict[str, str]) -> str:
    digest = hashlib.sha256(f"{url} {query}".encode()).hexdigest()
    return f"reply-{digest[:32]}"
