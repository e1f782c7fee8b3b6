"""Replies past the limit of 1 MB, or awkward just under it, from each kind of live auditor."""

import gzip
import itertools
import json
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.live.fakes import VOTE, Study, completion, program

TOO_LARGE = "3 unusable (most often: the reply passes the limit of 1 MB)"
PADDED_VOTE = VOTE + " " * 1_000_000


def _serve(pieces: Iterable[bytes], status: int, headers: dict[str, str]) -> str:
    """The address of a server on loopback that sends `pieces`, with no length given, and hangs up."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.writelines(pieces)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/v1"


def _asked(auditor: Callable[[], dict], said: str = TOO_LARGE):
    def case(folder: Path) -> tuple[list[str], str]:
        Study.create(folder, {"judge": auditor()})
        return ["run"], said

    return case


def _model(pieces, status=200, **headers):
    return {"chat": {"base_url": _serve(pieces, status, headers), "model": "mock", "retries": 1}}


def _agent(pieces, status=200, **headers):
    return {"http": {"url": _serve(pieces, status, headers), "retries": 1}}


def _endless():
    return itertools.repeat(b"x" * 65_536)


def _packed():
    """3 GB of spaces, in 3 MB."""
    return {"pieces": [gzip.compress(b" " * 10**7)] * 300, "content-encoding": "gzip"}


def _long_record(folder: Path) -> tuple[list[str], str]:
    runs = Study.create(folder, {"judge": program("")}).folder / "runs"
    runs.mkdir()
    with (runs / "judge.jsonl").open("wb") as file:
        file.write(b'{"format": 1, "reply": "')
        file.truncate(3 * 10**9)
    return ["run"], "judge.jsonl:1: this line passes the limit of 20 MB"


CASES: dict[str, Callable[[Path], tuple[list[str], str]]] = {
    "a model's reply over 1 MB": _asked(lambda: _model([json.dumps(completion(PADDED_VOTE).body).encode()])),
    "a model's endless reply": _asked(lambda: _model(_endless())),
    "a model's reply that unpacks to 3 GB": _asked(lambda: _model(**_packed())),
    "a model's endless error page": _asked(lambda: _model(_endless(), 500), "3 missing: HTTP 500"),
    "an HTTP agent's reply over 1 MB": _asked(lambda: _agent([PADDED_VOTE.encode()])),
    "an HTTP agent's endless reply": _asked(lambda: _agent(_endless())),
    "an HTTP agent's reply that unpacks to 3 GB": _asked(lambda: _agent(**_packed())),
    "a command's reply over 1 MB": _asked(lambda: program(f"print({VOTE!r} + ' ' * 10**6)")),
    "a command's endless reply": _asked(lambda: program("while True: print('x' * 9999)")),
    "a command's endless standard error": _asked(
        lambda: program("import sys\nwhile True: print('x' * 9999, file=sys.stderr)", timeout=1),
        "3 missing: no reply within 1 s",
    ),
    "a reply nested 400,000 deep": _asked(
        lambda: program("print('[' * 400_000 + ']' * 400_000)"), "the reply is not valid JSON"
    ),
    "a reply of 490,000 numbers, 99 deep": _asked(
        lambda: program("print('[\\n' * 99 + '1,' * 490_000 + '1' + ']' * 99)"), "is not a JSON object"
    ),
    "a reply of 190,000 NaNs": _asked(
        lambda: program("print('[' + 'NaN,\\n' * 190_000 + '1]')"), "the reply is not valid JSON"
    ),
    "a record of 3 GB": _long_record,
}
