import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.docs.pages import blocks


class Grader(BaseHTTPRequestHandler):
    """Passes the good answers, unless it is told to be strict: then it fails them all."""

    def do_POST(self):
        asked = self.rfile.read(int(self.headers["Content-Length"])).decode()
        label = "pass" if "Answer: good" in asked and "unsupported" not in asked else "fail"
        message = {"content": json.dumps({"rationale": f"I say {label}", "label": label})}
        body = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def address():
    with ThreadingHTTPServer(("127.0.0.1", 0), Grader) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def test_the_commands(follow, write, tmp_path):
    write("votes.csv", "item,gold,v1,v2\n1,p,p,p\n2,f,p,f")
    write("old.csv", "item,gold,grader\n1,p,p\n2,f,p")
    write("new.csv", "item,gold,grader\n1,p,p\n2,f,f")
    follow("comparing.md")
    assert "gained 1 and lost 0" in (tmp_path / "comment.md").read_text("utf-8")


def test_a_worse_prompt_fails_the_check(judgeboard, write, address):
    auditors, study = blocks("comparing.md", "yaml")
    auditors = auditors.replace("preset: openai", f'base_url: "{address}", price: 0')
    items = [
        {"id": f"q{i}", "question": f"Q{i}", "answer": answer, "truth": truth}
        for i, (answer, truth) in enumerate([("good", "pass"), ("bad", "fail")] * 10)
    ]
    write("content/site.yaml", "title: T")
    write("content/auditors.yaml", auditors)
    write("content/ensembles/grader/ensemble.yaml", study)
    write("content/ensembles/grader/items.jsonl", "\n".join(map(json.dumps, items)))
    assert judgeboard("check").exit_code == 1
    assert judgeboard("run").exit_code == 0
    done = judgeboard("check", "--markdown")
    assert (done.exit_code, "v2 is worse than v1" in done.stdout, "I say fail" in done.stdout) == (
        1,
        True,
        True,
    )

    write("content/auditors.yaml", auditors.replace("Fail any unsupported claim.", "Be fair."))
    done = judgeboard("check")
    assert (done.exit_code, "share no item" in done.stderr) == (1, True)
    assert (judgeboard("run").exit_code, judgeboard("check").exit_code) == (0, 0)
