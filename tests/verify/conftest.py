import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@dataclass
class Stub:
    """An OpenAI-compatible server on loopback. `answer` maps a request to an output, or to a `Reply`."""

    url: str = ""
    requests: list = field(default_factory=list)
    answer: object = None

    @property
    def flags(self):
        return "--endpoint", self.url, "--model", "stub"


@dataclass
class Asked:
    body: dict
    headers: dict
    path: str

    @property
    def authorization(self):
        return self.headers["authorization"]

    @property
    def input(self):
        return self.body["messages"][-1]["content"]

    @property
    def schema(self):
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema")


@dataclass
class Reply:
    body: object
    status: int = 200
    # Promise this many more bytes than are sent.
    missing: int = 0
    location: str = ""

    @staticmethod
    def of(content, finish_reason="stop", refusal=None, logprobs=None):
        choice = {"message": {"content": content, "refusal": refusal}, "finish_reason": finish_reason}
        return Reply({"choices": [{**choice, "logprobs": logprobs}], "usage": {"completion_tokens": 7}})

    @staticmethod
    def error(status, message):
        return Reply({"error": {"message": message}}, status)


def route(asked):
    """Route a ticket as a capable model would, guessing where the schema has no escape."""
    members = asked.schema["properties"]["topic"]["enum"]
    return {"topic": members[{"Invoice": 0, "Parcel": 1}.get(asked.input.split()[0], -1)]}


@pytest.fixture(scope="module")
def one_thread():
    """Threads that spin for each other crawl on a busy machine."""
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture
def reply():
    return Reply


@pytest.fixture
def stub(monkeypatch):
    state = Stub(answer=route)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            headers = {name.lower(): value for name, value in self.headers.items()}
            state.requests.append(asked := Asked(body, headers, self.path))
            answer = state.answer(asked)
            answer = answer if isinstance(answer, Reply) else Reply.of(json.dumps(answer))
            data = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
            self.send_response(answer.status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data) + answer.missing))
            self.send_header("Retry-After-Ms", "1")
            if answer.location:
                self.send_header("Location", answer.location)
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        state.url = f"http://127.0.0.1:{server.server_port}/v1"
        yield state
        server.shutdown()
