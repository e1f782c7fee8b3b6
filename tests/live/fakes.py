"""Servers on loopback that are each wrong in one way, and a small project that asks them."""

import json
import signal
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from click.testing import CliRunner

from site_builder.cli import main

VOTE = '{"rationale": "fine", "label": "pass"}'
USAGE = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}


@dataclass
class Answer:
    """`short_by` promises more bytes than are sent; `drip` sends a byte every so many seconds."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    short_by: int = 0
    drip: float = 0


def completion(content=VOTE, finish="stop", usage=USAGE, **how):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish}
    return Answer({"choices": [choice], "usage": usage}, **how)


@dataclass
class Seen:
    path: str
    headers: dict
    body: dict
    time: float

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        if len(body) < int(self.headers["content-length"]):
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        self._send(self.server.answer(Seen(self.path, headers, json.loads(body), time.monotonic())))

    def _send(self, answer):
        body = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        for name, value in {"content-length": len(body) + answer.short_by, **answer.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [body[at : at + 1] for at in range(len(body))] if answer.drip else [body]:
            self.wfile.write(piece)
            self.server.closing.wait(answer.drip)
        self.close_connection = bool(answer.short_by)

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """Gives its `answers` in turn, and then the last for ever. One may be a function of what was `Seen`."""

    request_queue_size = 256

    def __init__(self, *answers):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answers = list(answers or [completion()])
        self.seen = []
        self.most_at_once = 0
        self.closing = threading.Event()
        self._at_once = 0
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def answer(self, seen):
        with self._lock:
            self.seen.append(seen)
            answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        answer = answer(seen) if callable(answer) else answer
        self.closing.wait(answer.delay)
        with self._lock:
            self._at_once -= 1
        return answer

    def chat(self, **settings):
        """This server's entry in auditors.yaml."""
        return {"kind": "model", "chat": {"base_url": self.url, "model": "fake", **settings}}

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


# A program whose child holds a lock for as long as it lives.
WITH_A_CHILD = """
import fcntl, os, time
held = open("held", "w")
fcntl.flock(held, fcntl.LOCK_EX)
if os.fork():
    open("started", "w").close()
    {then}
else:
    time.sleep(60)
"""


def program(source, **settings):
    """The entry of a command that runs some Python."""
    return {"kind": "program", "command": {"argv": [sys.executable, "-S", "-c", source], **settings}}


@dataclass
class Study:
    """A project with one live ensemble, `s`, whose items all have the truth `pass`."""

    root: Path

    @classmethod
    def create(cls, root, auditors, items=3, **settings):
        study = cls(root)
        study.folder.mkdir(parents=True, exist_ok=True)
        (root / "content/site.yaml").write_text("title: Test", encoding="utf-8")
        (root / "content/auditors.yaml").write_text(json.dumps(auditors, indent=1), encoding="utf-8")
        given = {"title": "S", "judges": list(auditors), "labels": ["pass", "fail"], "prompt": "{{ text }}"}
        (study.folder / "ensemble.yaml").write_text(json.dumps(given | settings), encoding="utf-8")
        lines = [json.dumps({"id": f"i{n}", "text": f"item {n}", "truth": "pass"}) for n in range(items)]
        (study.folder / "items.jsonl").write_text("\n".join(lines), encoding="utf-8")
        return study

    @property
    def folder(self):
        return self.root / "content/ensembles/s"

    def run(self, *arguments):
        return judgeboard("run", "--project", self.root, *arguments)

    def records(self):
        files = sorted(self.folder.glob("runs/*.jsonl"))
        return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]

    def results(self):
        built = judgeboard("build", self.root, "--json")
        assert built.exit_code == 0, built.stderr
        return json.loads(built.stdout)["ensembles"]["s"]

    def written(self):
        """Every byte of the records and of the site."""
        files = [*self.folder.glob("runs/*"), *self.root.glob("public/**/*")]
        return b"".join(file.read_bytes() for file in files if file.is_file()).decode(errors="replace")


def judgeboard(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def run_and_exit(root, *options):
    """The target of a process that runs a project."""
    # Tests that were started in the background inherit an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    main(["run", "--project", str(root), *options])


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.002)
