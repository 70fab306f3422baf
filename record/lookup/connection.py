"""One HTTP request to a service: sent at the service's rate, and limited in time and size."""

import email.utils
import os
import re
import time
from http import HTTPStatus

import httpx

from record.lookup.services import (
    AccessDeniedError,
    BadRequestError,
    Service,
    ServiceError,
    UnreachableError,
    setting,
)
from record.model.errors import RecordError
from record.model.limits import REPLY_BYTES
from record.store.extras import command_to_install
from record.text.plain import listing

# The seconds to wait for a service, unless RECORD_TIMEOUT says otherwise.
_USUAL_TIMEOUT = "20"
# A reply that keeps trickling in is cut off after this many timeouts.
_TIMEOUTS_FOR_A_REPLY = 3
# A service that asks for a longer pause than this, in seconds, is given up.
_LONGEST_PAUSE = 60
# The least pause, in seconds, after a service says that requests come too fast.
_PAUSE_WHEN_TOO_FAST = 1
# Beside a server's own errors, these may pass when the request is repeated.
_PASSING_STATUSES = (HTTPStatus.NOT_ACCEPTABLE, HTTPStatus.TOO_MANY_REQUESTS)


class Connection:
    def __init__(self, user_agent: str, *, resolver: Service) -> None:
        """`resolver` is the service that only redirects to the host that holds the answer."""
        self._resolver = resolver
        self._timeout = _read_timeout()
        try:
            self._http = httpx.Client(
                timeout=self._timeout,
                follow_redirects=True,
                headers={"User-Agent": user_agent},
                event_hooks={"response": [self._note_reply]},
            )
        except (ImportError, ValueError, OSError, httpx.InvalidURL) as error:
            raise RecordError(_explain_unusable_environment(error)) from None
        # Whether any host has replied, which shows that there is a network.
        self.has_reached_a_host = False
        self._last_service: Service | None = None
        self._was_redirected = False

    @property
    def was_passed_on(self) -> bool:
        """Whether the resolver passed the last request on to another host.

        A fault at that host concerns the one DOI, and says nothing of the resolver.
        """
        return self._last_service is self._resolver and self._was_redirected

    def request(self, service: Service, url: str, query: dict[str, str]) -> str | None:
        """The body of the reply, or None for 404. Any other failure raises ServiceError."""
        service.wait_for_turn()
        self._last_service = service
        self._was_redirected = False
        try:
            reply, body = self._download(service, url, query)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            # The library's own message is left out, since it may repeat a header with a key in it.
            raise self._transport_error(service, error) from None
        finally:
            service.pause(service.interval)

        status = reply.status_code
        if self.was_passed_on and status not in (HTTPStatus.OK, HTTPStatus.NOT_FOUND):
            message = f"{service.name} leads to a host that answered {status}"
            raise ServiceError(message, may_retry=False)
        _follow_rate_limit(service, reply)
        if status == HTTPStatus.OK:
            return body
        if status == HTTPStatus.NOT_FOUND:
            return None
        raise _status_error(service, reply)

    def close(self) -> None:
        self._http.close()

    def _download(
        self, service: Service, url: str, query: dict[str, str]
    ) -> tuple[httpx.Response, str]:
        deadline = time.monotonic() + _TIMEOUTS_FOR_A_REPLY * self._timeout
        body = bytearray()
        with self._http.stream("GET", url, params=query or None, headers=service.headers) as reply:
            for chunk in reply.iter_bytes():
                body += chunk
                if len(body) > REPLY_BYTES or time.monotonic() > deadline:
                    message = f"{service.name} sent a reply that is too long or too slow"
                    raise ServiceError(message, may_retry=False)
        return reply, body.decode(errors="replace")

    def _note_reply(self, reply: httpx.Response) -> None:
        """httpx calls this for every reply, including each redirection."""
        self.has_reached_a_host = True
        if reply.has_redirect_location:
            self._was_redirected = True

    def _transport_error(self, service: Service, error: Exception) -> ServiceError:
        name = service.name
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError):
            if self.was_passed_on:
                message = f"{name} leads to a host that cannot be reached"
                return ServiceError(message, may_retry=False)
            # If no host has ever replied, there is probably no network, and so no use in waiting.
            return UnreachableError(f"{name} cannot be reached", may_retry=self.has_reached_a_host)
        if isinstance(error, httpx.TimeoutException):
            return ServiceError(f"{name} did not answer in time", may_retry=True)
        if isinstance(error, httpx.InvalidURL | httpx.UnsupportedProtocol):
            message = f"the address set for {name} is not a web address"
            return UnreachableError(message, may_retry=False)
        return ServiceError(f"{name} broke off its reply", may_retry=True)


def _read_timeout() -> float:
    typed = setting("TIMEOUT") or _USUAL_TIMEOUT
    if not re.fullmatch(r"(?:\d{0,4}\.)?\d{1,4}", typed):
        raise RecordError("RECORD_TIMEOUT must be a number of seconds")
    return float(typed)


def _explain_unusable_environment(error: Exception) -> str:
    """Names the variables and not their values, since a proxy's address may hold a password."""
    suffixes: tuple[str, ...] = ("_PROXY",)
    if isinstance(error, OSError):
        suffixes = ("SSL_CERT_FILE", "SSL_CERT_DIR")
    names = sorted(name for name in os.environ if name.upper().endswith(suffixes))
    message = f"the network cannot be used with what is set in {listing(names, 'or')}"
    if isinstance(error, ImportError):
        message += f"; a SOCKS proxy needs: {command_to_install(['httpx[socks]'])}"
    return message


def _follow_rate_limit(service: Service, reply: httpx.Response) -> None:
    """Takes the rate that the reply announces, and any pause that it asks for."""
    requests = reply.headers.get("x-rate-limit-limit", "")
    period = reply.headers.get("x-rate-limit-interval", "")
    if re.fullmatch(r"[1-9]\d{0,5}", requests) and re.fullmatch(r"\d\d?s", period):
        service.interval = int(period.removesuffix("s")) / int(requests)

    asked = min(_pause_asked_for(reply), _LONGEST_PAUSE)
    pause = max(service.interval, asked)
    if reply.status_code == HTTPStatus.TOO_MANY_REQUESTS:
        pause = max(pause, _PAUSE_WHEN_TOO_FAST)
    service.pause(pause)


def _pause_asked_for(reply: httpx.Response) -> float:
    """The seconds that Retry-After asks for. It holds either a number or a date."""
    header = reply.headers.get("retry-after", "")
    if re.fullmatch(r"\d{1,9}", header, re.ASCII):
        return float(header)
    if date := email.utils.parsedate_tz(header):
        return max(0, email.utils.mktime_tz(date) - time.time())
    return 0


def _status_error(service: Service, reply: httpx.Response) -> ServiceError:
    status = reply.status_code
    if status == HTTPStatus.BAD_REQUEST:
        return BadRequestError(f"{service.name} answered 400 Bad Request", may_retry=False)
    if status == HTTPStatus.UNAUTHORIZED:
        return AccessDeniedError(f"{service.name} refused the key (401)", may_retry=False)
    if _is_allowance_spent(reply):
        message = f"{service.name} allows no more requests for now"
        if service.name == "OpenAlex":
            message += "; a key in RECORD_OPENALEX_KEY allows more"
        return AccessDeniedError(message, may_retry=False)
    message = f"{service.name} answered {status} {reply.reason_phrase}".strip()
    may_pass = status in _PASSING_STATUSES or status >= HTTPStatus.INTERNAL_SERVER_ERROR
    return ServiceError(message, may_retry=may_pass)


def _is_allowance_spent(reply: httpx.Response) -> bool:
    if reply.status_code != HTTPStatus.TOO_MANY_REQUESTS:
        return False
    if reply.headers.get("x-ratelimit-remaining") == "0":
        return True
    return _pause_asked_for(reply) > _LONGEST_PAUSE
