"""Asking the services: within their rate limits, a bounded number of times, and remembering the replies."""

import email.utils
import hashlib
import os
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

import httpx
import tenacity

from record import __version__
from record.model.errors import RecordError
from record.model.limits import REPLY_BYTES
from record.store.cache import Cache
from record.text.plain import listing

T = TypeVar("T")
_ATTEMPTS = 3
_LONGEST_WAIT = 60
# After this many failures in a row, a service is not asked again in this run.
_PATIENCE = 3


class ServiceError(RecordError):
    """`wait` is how long the service asks to be left alone; None where asking again is no use."""

    def __init__(self, message: str, wait: float | None = 0) -> None:
        super().__init__(message)
        self.wait = wait


class UnreachableError(ServiceError):
    pass


class BadRequestError(ServiceError):
    """The fault of what was asked, and not of the service."""


@dataclass
class Service:
    name: str
    url: str
    # Seconds between requests.
    interval: float
    headers: dict[str, str] = field(default_factory=dict)
    free_at: float = 0
    failures: list[ServiceError] = field(default_factory=list)


class Client:
    def __init__(self, cache: Cache, *, fresh_since: float) -> None:
        """Replies kept from before the time `fresh_since` are not used."""
        agent, contact, key = (
            f"litrecord/{__version__}",
            _setting("MAILTO"),
            _setting("OPENALEX_KEY"),
        )
        polite = {"User-Agent": f"{agent} (mailto:{contact})"} if contact else {}
        self.crossref = Service(
            "Crossref", _setting("CROSSREF_URL") or "https://api.crossref.org", 0.2, polite
        )
        self.doi = Service(
            "doi.org",
            _setting("DOI_URL") or "https://doi.org",
            0.3,
            {"Accept": "application/vnd.citationstyles.csl+json"},
        )
        self.arxiv = Service("arXiv", _setting("ARXIV_URL") or "https://export.arxiv.org", 3)
        self.openalex = Service(
            "OpenAlex",
            _setting("OPENALEX_URL") or "https://api.openalex.org",
            0.1,
            {"Authorization": f"Bearer {key}"} if key else {},
        )
        if not re.fullmatch(r"(?:\d{0,4}\.)?\d{1,4}", timeout := _setting("TIMEOUT") or "20"):
            raise RecordError("RECORD_TIMEOUT must be a number of seconds")
        self._timeout = float(timeout)
        try:
            self._http = httpx.Client(
                timeout=self._timeout,
                follow_redirects=True,
                headers={"User-Agent": agent},
                event_hooks={"response": [self._note_reply]},
            )
        except (ImportError, ValueError, OSError, httpx.InvalidURL) as error:
            raise RecordError(_unusable_setting(error)) from None
        self._cache, self._fresh_since = cache, fresh_since
        # arXiv's pause is long enough to reach from one command into the next.
        pause = (cache.read("arxiv", float) or 0) - time.time()
        self.arxiv.free_at = time.monotonic() + min(pause, self.arxiv.interval)
        self._reached = False
        # doi.org only points to the agency that holds a DOI. A fault there concerns that DOI alone.
        self._is_asking_doi_org = self._was_sent_on = False
        self._unreachable: list[UnreachableError] = []

    def get(self, service: Service, path: str, parse: Callable[[str], T], **query: str) -> T | None:
        """None if the service does not know it. `parse` raises for a reply that is not what it should be."""
        url = service.url.rstrip("/") + path
        name = f"reply-{hashlib.sha256(f'{url} {query}'.encode()).hexdigest()[:32]}"
        if (kept := self._cache.read(name, tuple[float, str])) and self._fresh_since <= kept[
            0
        ] <= time.time():
            return parse(kept[1])
        if len(service.failures) >= _PATIENCE or any(
            isinstance(one, UnreachableError) for one in service.failures
        ):
            raise service.failures[-1]

        def attempt() -> T | None:
            body = self._request(service, url, query)
            try:
                result = None if body is None else parse(body)
            except (
                ValueError,
                LookupError,
                TypeError,
                AttributeError,
                SyntaxError,
                RecursionError,
            ):
                raise ServiceError(f"{service.name} sent a reply that cannot be read") from None
            if body is not None:
                self._cache.write(name, (time.time(), body))
            return result

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(
                lambda error: isinstance(error, ServiceError) and error.wait is not None
            ),
            stop=tenacity.stop_after_attempt(_ATTEMPTS),
            wait=tenacity.wait_exponential(multiplier=0.5),
            reraise=True,
        )
        try:
            result = retrying(attempt)
        except ServiceError as error:
            service.failures += (
                [] if self._was_sent_on or isinstance(error, BadRequestError) else [error]
            )
            self._unreachable += [error] if isinstance(error, UnreachableError) else []
            raise
        service.failures.clear()
        return result

    def finish(self) -> None:
        """Raises if there is no network at all."""
        self._http.close()
        self._cache.write("arxiv", time.time() + self.arxiv.free_at - time.monotonic())
        if self._unreachable and not self._reached:
            raise RecordError(
                f"{self._unreachable[0]}; check the network. Nothing was checked, and nothing changed."
            )

    def _request(self, service: Service, url: str, query: dict[str, str]) -> str | None:
        time.sleep(max(0, service.free_at - time.monotonic()))
        deadline, body = time.monotonic() + 3 * self._timeout, bytearray()
        self._is_asking_doi_org, self._was_sent_on = service is self.doi, False
        try:
            with self._http.stream(
                "GET", url, params=query or None, headers=service.headers
            ) as reply:
                for chunk in reply.iter_bytes():
                    body += chunk
                    if len(body) > REPLY_BYTES or time.monotonic() > deadline:
                        raise ServiceError(
                            f"{service.name} sent a reply that is too long or too slow", None
                        )
        # The library's own words are left out, since they may repeat a header.
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
            if self._was_sent_on:
                raise ServiceError(
                    f"{service.name} leads to a host that cannot be reached", None
                ) from None
            raise UnreachableError(
                f"{service.name} cannot be reached", 0 if self._reached else None
            ) from None
        except httpx.TimeoutException:
            raise ServiceError(f"{service.name} did not answer in time") from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            raise UnreachableError(
                f"the address set for {service.name} is not a web address", None
            ) from None
        except httpx.HTTPError:
            raise ServiceError(f"{service.name} broke off its reply") from None
        finally:
            service.free_at = time.monotonic() + service.interval
        if self._was_sent_on and reply.status_code not in (200, 404):
            raise ServiceError(
                f"{service.name} leads to a host that answered {reply.status_code}", None
            )
        return _body(service, reply, body.decode(errors="replace"))

    def _note_reply(self, reply: httpx.Response) -> None:
        self._reached = True
        self._was_sent_on |= self._is_asking_doi_org and reply.has_redirect_location


def _unusable_setting(error: Exception) -> str:
    """Values are left out, since a proxy's address may hold a password."""
    suffixes = ("SSL_CERT_FILE", "SSL_CERT_DIR") if isinstance(error, OSError) else ("_PROXY",)
    names = listing(sorted(name for name in os.environ if name.upper().endswith(suffixes)), "or")
    socks = "; a SOCKS proxy needs: pip install 'httpx[socks]'" * isinstance(error, ImportError)
    return f"the network cannot be used with what is set in {names}{socks}"


def _setting(name: str) -> str:
    value = os.environ.get(f"RECORD_{name}", "").strip()
    if not (value.isascii() and value.isprintable()):
        raise RecordError(f"RECORD_{name} may hold only plain ASCII characters")
    return value


def _body(service: Service, reply: httpx.Response, text: str) -> str | None:
    headers, status = reply.headers, reply.status_code
    if rate := re.fullmatch(
        r"([1-9]\d{0,5}) (\d\d?)s",
        f"{headers.get('x-rate-limit-limit')} {headers.get('x-rate-limit-interval')}",
    ):
        service.interval = int(rate[2]) / int(rate[1])
    wait = _retry_after(headers.get("retry-after", ""))
    spent = status == 429 and (headers.get("x-ratelimit-remaining") == "0" or wait > _LONGEST_WAIT)
    service.free_at = time.monotonic() + max(
        service.interval, min(wait, _LONGEST_WAIT), status == 429
    )
    if status in (200, 404):
        return text if status == 200 else None
    if status == 400:
        raise BadRequestError(f"{service.name} answered 400 Bad Request", None)
    if spent or status == 401:
        error = ServiceError(
            f"{service.name} "
            + ("allows no more requests for now" if spent else "refused the key (401)")
            + "; a key in RECORD_OPENALEX_KEY allows more" * (spent and service.name == "OpenAlex"),
            None,
        )
        service.failures += [error] * _PATIENCE
        raise error
    raise ServiceError(
        f"{service.name} answered {status} {reply.reason_phrase}".strip(),
        wait if status in (406, 429) or status >= 500 else None,
    )


def _retry_after(text: str) -> float:
    date = email.utils.parsedate_tz(text)
    return (
        float(text)
        if re.fullmatch(r"\d{1,9}", text, re.A)
        else max(0, email.utils.mktime_tz(date) - time.time())
        if date
        else 0
    )
