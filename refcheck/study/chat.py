"""An OpenAI-compatible endpoint, with every answer kept on disk so that a run resumes."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from refcheck.errors import ReadError, RefcheckError
from refcheck.sources.answers import required
from refcheck.sources.http import json_of, send
from refcheck.sources.pacing import Pacer, Slots
from refcheck.sources.service import Conditions, Service, ServiceError
from refcheck.text.csl import as_list, as_mapping

RAW_VERSION = 1
KEY_VARIABLE = "REFCHECK_MODEL_KEY"
_TIMEOUT = 600
_REFUSALS = {
    400: "refused the request; check --model and --temperature",
    401: f"wants a valid key in {KEY_VARIABLE}",
    403: f"wants a valid key in {KEY_VARIABLE}",
    404: "has no such path or model; --url usually ends in /v1",
}


class ChatError(Exception):
    """The endpoint failed. What it had answered is kept."""


class Chat:
    def __init__(self, url: str, parameters: dict[str, Any], raw: Path) -> None:
        """`parameters` are those of each request, such as the model."""
        try:
            parts = urlsplit(url)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.query:
            raise RefcheckError("--url must look like https://api.example.org/v1")
        # OpenAI's key goes only to OpenAI.
        is_openai = (parts.scheme, parts.hostname) == ("https", "api.openai.com")
        key = os.environ.get(KEY_VARIABLE) or (os.environ.get("OPENAI_API_KEY", "") if is_openai else "")
        endpoint = url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        self._service = Service(parts.hostname, endpoint, Conditions(), 1, Slots(1), key=key.strip())
        self._parameters, self._raw, self._pacer = parameters, raw, Pacer()
        self._answers = _read_raw(raw)

    def ask(self, prompt: str) -> str:
        request = self._parameters | {"messages": [{"role": "user", "content": prompt}]}
        if _identity(request) not in self._answers:
            try:
                answer = self._service.call(self._pacer, 0, _TIMEOUT, lambda timeout: self._send(request, timeout))
            except ServiceError as error:
                raise ChatError(f"{self._service.name} {error.cause}") from None
            self._keep(request, answer)
        return self._answers[_identity(request)]

    def _send(self, request: dict[str, Any], timeout: float) -> str:
        key = self._service.key
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        response = send(self._service.url, timeout, body=request, headers=headers, also=_REFUSALS)
        if response.status_code in _REFUSALS:
            raise ServiceError("lasting", _REFUSALS[response.status_code])
        [choice, *_] = as_list(as_mapping(json_of(response)).get("choices")) or [None]
        content = required(choice, dict, "message").get("content")
        parts = (part.get("text") if isinstance(part, dict) else part for part in as_list(content))
        return "".join(part for part in parts if isinstance(part, str))

    def _keep(self, request: dict[str, Any], answer: str) -> None:
        line = json.dumps({"version": RAW_VERSION, "request": request, "answer": answer})
        cut_short = self._raw.exists() and not self._raw.read_bytes().endswith(b"\n")
        try:
            with self._raw.open("a", encoding="utf-8") as stream:
                stream.write("\n" * cut_short + line + "\n")
        except OSError as error:
            raise RefcheckError(f"cannot write {self._raw}: {error.strerror}") from None
        self._answers[_identity(request)] = answer


def _identity(request: object) -> str:
    return json.dumps(request, sort_keys=True)


def _read_raw(path: Path) -> dict[str, str]:
    answers = {}
    for number, line in enumerate(path.read_bytes().splitlines() if path.is_file() else (), 1):
        with suppress(ValueError, KeyError, TypeError):  # a line that a kill cut short is asked again
            kept = json.loads(line)
            if kept["version"] > RAW_VERSION:
                raise ReadError(str(path), "was written by a newer refcheck; upgrade to read it", number)
            answers[_identity(kept["request"])] = str(kept["answer"])
    return answers
