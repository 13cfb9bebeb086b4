"""Make one library's calls against a server on loopback that keeps each request and refuses it."""

import json
import logging
import os
import sys
import threading
import warnings
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.request import urlopen

from tests.targets.recorded import forms, wire
from tests.targets.recorded.libraries import LIBRARIES

_ADDRESSES = (
    *("OPENAI_BASE_URL", "OPENAI_API_BASE", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"),
    *("GOOGLE_GEMINI_BASE_URL", "GEMINI_API_BASE", "AWS_ENDPOINT_URL", "AWS_BEDROCK_RUNTIME_ENDPOINT"),
    *("GROQ_BASE_URL", "GROQ_API_BASE", "OLLAMA_HOST", "OLLAMA_API_BASE"),
)
_KEYS = (
    *(f"{vendor}_API_KEY" for vendor in ("OPENAI", "ANTHROPIC", "GOOGLE", "GEMINI", "GROQ")),
    *("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"),
)
_SETTINGS = {
    **dict.fromkeys(("AWS_REGION", "AWS_DEFAULT_REGION"), "us-east-1"),
    **dict.fromkeys(("AWS_EC2_METADATA_DISABLED", "LITELLM_LOCAL_MODEL_COST_MAP", "OTEL_SDK_DISABLED"), "true"),
    **dict.fromkeys(("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "OPENAI_AGENTS_DISABLE_TRACING", "DO_NOT_TRACK"), "true"),
    "FASTMCP_CHECK_FOR_UPDATES": "off",
}
_bodies = []


class Recorder(BaseHTTPRequestHandler):
    def do_POST(self):
        _bodies.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        reply = b'{"message": "recorded", "error": {"message": "recorded", "code": 400}}'
        self.send_response(400)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass


def serve():
    server = HTTPServer(("127.0.0.1", 0), Recorder)
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def keep_to_the_server(event, arguments):
        address = arguments[1] if event == "socket.connect" else arguments[:2]
        if event in ("socket.connect", "socket.getaddrinfo") and address != server.server_address:
            raise SystemExit(f"the library tried to reach {address}")

    sys.addaudithook(lambda event, arguments: event.startswith("socket.") and keep_to_the_server(event, arguments))
    return f"http://127.0.0.1:{server.server_port}"


def attempt(line, names):
    _bodies.clear()
    try:
        exec(line, names)
    except Exception as error:
        if not _bodies:
            return {"raises": f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0][:70]}"}
    return wire.carried(_bodies[-1])


def record(name):
    address, library = serve(), LIBRARIES[name]
    os.environ |= dict.fromkeys(_ADDRESSES, address) | dict.fromkeys(_KEYS, "dummy") | _SETTINGS
    logging.disable()
    warnings.simplefilter("ignore")
    # An MCP server makes no request, so what it lists is posted for it.
    names = {"ADDRESS": address, "post": lambda tool: urlopen(address, tool.model_dump_json(by_alias=True).encode())}
    exec(library.imports, names)
    calls = {}
    for call in library.calls:
        setup, _, line = call.code.rpartition("\n")
        exec(setup, names)
        calls[forms.key(call)] = {
            case: attempt(line, names | forms.given(call.form, case)) for case in forms.cases(call)
        }
    wire.save(name, calls)


if __name__ == "__main__":
    record(sys.argv[1])
