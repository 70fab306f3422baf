"""The services that are asked, their limits, and the ways in which they can fail."""

import os
import time
from dataclasses import dataclass, field

from record.model.errors import RecordError

# After this many failed requests in a row, a service is not asked again in this run.
_MOST_FAILURES = 3


class ServiceError(RecordError):
    def __init__(self, message: str, *, may_retry: bool) -> None:
        super().__init__(message)
        self.may_retry = may_retry


class UnreachableError(ServiceError):
    """No connection could be made."""


class BadRequestError(ServiceError):
    """The fault lies in what was asked, and not with the service."""


class AccessDeniedError(ServiceError):
    """The service has refused the key, or allows no more requests for now."""


@dataclass
class Service:
    name: str
    url: str
    # The least number of seconds between two requests.
    interval: float
    headers: dict[str, str] = field(default_factory=dict)
    # When the next request may be sent, by the monotonic clock.
    free_at: float = 0
    # The failures since the last request that succeeded.
    failures: list[ServiceError] = field(default_factory=list)

    def wait_for_turn(self) -> None:
        time.sleep(max(0, self.free_at - time.monotonic()))

    def pause(self, seconds: float) -> None:
        """Holds back the next request for this long."""
        self.free_at = time.monotonic() + seconds

    def raise_if_given_up(self) -> None:
        """Repeats the last failure if there is no use in asking this service again."""
        if not self.failures:
            return
        last = self.failures[-1]
        is_final = isinstance(last, UnreachableError | AccessDeniedError)
        if is_final or len(self.failures) >= _MOST_FAILURES:
            raise last


def crossref(user_agent: str) -> Service:
    """Crossref allows more requests from a client that gives a contact address."""
    headers = {}
    if contact := setting("MAILTO"):
        headers["User-Agent"] = f"{user_agent} (mailto:{contact})"
    url = setting("CROSSREF_URL") or "https://api.crossref.org"
    return Service("Crossref", url, interval=0.2, headers=headers)


def doi_org() -> Service:
    url = setting("DOI_URL") or "https://doi.org"
    headers = {"Accept": "application/vnd.citationstyles.csl+json"}
    return Service("doi.org", url, interval=0.3, headers=headers)


def arxiv() -> Service:
    url = setting("ARXIV_URL") or "https://export.arxiv.org"
    return Service("arXiv", url, interval=3)


def openalex() -> Service:
    headers = {}
    if key := setting("OPENALEX_KEY"):
        headers["Authorization"] = f"Bearer {key}"
    url = setting("OPENALEX_URL") or "https://api.openalex.org"
    return Service("OpenAlex", url, interval=0.1, headers=headers)


def setting(name: str) -> str:
    """The environment variable RECORD_<name>. It must be fit to go into a header or an address."""
    value = os.environ.get(f"RECORD_{name}", "").strip()
    if not value.isascii() or not value.isprintable():
        raise RecordError(f"RECORD_{name} may hold only plain ASCII characters")
    return value
