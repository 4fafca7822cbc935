import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from botharness.testing import Chat, call, fail, send, wait_for
from tests.hosts import HostThread, bare_environment

PRIVATE = "merger_on_tuesday"


@pytest.fixture
def collector():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.posts.append((self.path, self.headers["Authorization"], body))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts = []
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


def test_a_turn_is_one_trace_of_its_requests_and_tools_with_no_content(home, model, clock, collector):
    environment = model.environment | {
        "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{collector.server_port}/",
        "OTEL_EXPORTER_OTLP_HEADERS": "authorization=Bearer%20collector-key",
    }
    write = call("write", path=f"{PRIVATE}.md", content=PRIVATE)
    model.play(fail(503, PRIVATE), write + call(PRIVATE), send(PRIVATE))
    with HostThread(home, environment, clock) as host:
        chat = Chat(host)
        chat.say(PRIVATE)
        wait_for(lambda: clock.advance(5) or chat.replies())

    assert {(path, key) for path, key, _ in collector.posts} == {("/v1/traces", "Bearer collector-key")}
    sent = b"".join(body for *_, body in collector.posts)
    assert PRIVATE.encode() not in sent
    batches = ExportTraceServiceRequest.FromString(sent).resource_spans
    *steps, turn = [span for batch in batches for scope in batch.scope_spans for span in scope.spans]
    assert turn.name == "invoke_agent orchestrator"
    assert [(span.name, span.status.code == span.status.STATUS_CODE_ERROR) for span in steps] == [
        ("chat scripted", True),
        ("chat scripted", False),
        ("execute_tool write", False),
        ("execute_tool other", True),
        ("chat scripted", False),
        ("execute_tool channel_send", False),
    ]
    assert {(span.trace_id, span.parent_span_id) for span in steps} == {(turn.trace_id, turn.span_id)}
    inner = [time for span in steps for time in (span.start_time_unix_nano, span.end_time_unix_nano)]
    times = [turn.start_time_unix_nano, *inner, turn.end_time_unix_nano]
    assert times == sorted(times)
    assert {each.key: each.value.int_value for each in steps[1].attributes}["gen_ai.usage.input_tokens"] > 0


def test_with_no_collector_nothing_of_it_is_imported(home):
    program = """
import sys
from botharness.testing import Chat, ScriptedModel, running_host, send
with ScriptedModel() as model, running_host(sys.argv[1], model.environment) as host:
    model.play(send("Hi"))
    print(Chat(host).ask("Hello"), "opentelemetry" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program, home], env=bare_environment(), capture_output=True, text=True)
    assert done.stdout == "['Hi'] False\n"
