"""HTTP for every service but Crossref, with each failure turned into a ServiceError."""

from collections.abc import Collection, Mapping
from typing import Any

import requests

from refcheck.sources.service import garbled, status_error, timed_out, unreachable
from refcheck.version import __version__

USER_AGENT = f"refcheck-bib/{__version__}"

_session = requests.Session()


def send(
    url: str,
    timeout: float,
    *,
    params: Mapping[str, str] | None = None,
    form: Mapping[str, str] | None = None,
    body: Mapping[str, Any] | None = None,
    headers: Mapping[str, str] | None = None,
    also: Collection[int] = (),
) -> requests.Response:
    """A response with status 200 or one of `also`. Redirects are not followed."""
    try:
        response = _session.request(
            "POST" if form or body else "GET",
            url,
            params=params,
            data=form,
            json=body,
            headers={"User-Agent": USER_AGENT, "Accept": "application/json", **(headers or {})},
            timeout=(min(timeout, 5), timeout),
            allow_redirects=False,
        )
    except requests.Timeout:
        raise timed_out() from None
    except (OSError, ValueError):  # their messages may quote a header, and so a key
        raise unreachable() from None
    if response.status_code != 200 and response.status_code not in also:
        raise status_error(response.status_code, response.headers.get("Retry-After"))
    return response


def json_of(response: requests.Response) -> Any:
    try:
        return response.json()
    except (ValueError, RecursionError):
        raise garbled() from None
