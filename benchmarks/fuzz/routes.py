"""The Human's side: every operation of the OpenAPI document, judged by that document."""

import json
import re
import time
from contextlib import closing, suppress
from functools import cache
from http.client import HTTPConnection, HTTPException
from typing import NamedTuple
from urllib.parse import quote, urlencode

import msgspec
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from benchmarks.fuzz import values
from benchmarks.fuzz.findings import PATIENCE_SECONDS
from botharness.app.completions.reading import ChatRequest
from botharness.core.errors import Refusal

_JSON = "application/json"
#: The document leaves this one to OpenAI.
_CHAT = msgspec.json.schema(ChatRequest)
_UNDOING = re.compile("archive|pause|delet|remove|revoke|unbind|clear|cancel|stop|purge|set$|apply", re.IGNORECASE)


class Request(NamedTuple):
    verb: str
    #: As the document has it.
    path: str
    #: Those of the path and of the query.
    parameters: dict
    body: object


class Answer(NamedTuple):
    status: int
    headers: dict
    content: bytes


class Generated:
    name = "routes"

    def __init__(self, world, findings):
        self.host, self.findings = world.host, findings
        self.document = json.loads(b"".join(self.host.download("openapi.json")))
        paths = self.document["paths"]
        self.operations = {(verb, path): each for path in paths for verb, each in paths[path].items()}
        self._validator = cache(self._validator)

    def run(self, scene, number):
        order = sorted(self.operations, key=lambda key: scene.turn_to(f"place of {key}").random())
        if number % 3 != 2:  # So that most calls find what the scene set up.
            order.sort(key=lambda key: bool(_UNDOING.search(key[1])))
        for verb, path in order:
            scene.turn_to(f"{verb} {path}")
            request = self._aimed(self.request(verb, path, scene, number), scene)
            if self._try(request, scene) and isinstance(request.body, dict):
                for _ in range(scene.variations):
                    if (body := scene.varied(request.body)) != request.body:
                        self._try(request._replace(body=body), scene)

    def request(self, verb, path, scene, number):
        operation, random = self.operations[verb, path], scene.random
        wanted = [each for each in operation.get("parameters", ()) if each.get("required") or random.random() < 0.5]
        parameters = {each["name"]: values.fitting(each["schema"], random) for each in wanted}
        content = operation.get("requestBody", {}).get("content", {})
        if schema := content.get(_JSON, {}).get("schema"):
            return Request(
                verb, path, parameters, values.fitting(schema, random, self.document["components"]["schemas"])
            )
        return Request(verb, path, parameters, self.file(path, scene) if content else None)

    def file(self, path, scene):
        content = values.text(scene.random).encode(errors="replace")
        if path.endswith("chat/completions"):
            plain = {"model": "", "messages": [{"role": "user", "content": values.text(scene.random)}]}
            return scene.random.choice([plain, values.fitting(_CHAT, scene.random, _CHAT["$defs"])])
        if path.endswith("share/import"):
            with suppress(Refusal):
                paths = [each["path"] for each in self.host.call("sharePreview", slug=scene.chat.slug)["files"]]
                choice = {"slug": scene.chat.slug, "paths": paths, "history": True, "schedules": True}
                content = b"".join(self.host.download("share/export", choice))
        return values.damaged(content, scene.random)

    def judge(self, request, answer):
        """Yields each way in which the answer departs from the document."""
        responses = self.operations[request.verb, request.path]["responses"]
        status = next(
            (each for each in (f"{answer.status}", f"{answer.status // 100}XX") if each in responses), "default"
        )
        kind = answer.headers.get("Content-Type", "").partition(";")[0]
        described = responses.get(status, {}).get("content", {})
        if status not in responses or (described and kind not in described and "*/*" not in described):
            yield f"answered {answer.status} with {kind}, which the document does not have"
        elif kind == _JSON and "schema" in described.get(kind, {}):
            validator = self._validator(request.verb, request.path, status)
            if error := best_match(validator.iter_errors(json.loads(answer.content))):
                yield f"answered outside its schema at {error.json_path}: {error.message[:200]}"

    def _validator(self, verb, path, status):
        schema = self.operations[verb, path]["responses"][status]["content"][_JSON]["schema"]
        return Draft202012Validator(schema | {"components": self.document["components"]})

    def _aimed(self, request, scene):
        body = scene.aimed(request.body)
        if request.path.endswith("Confirm") and scene.random.random() < 0.8:
            with suppress(Refusal, KeyError, TypeError, AttributeError):
                asked = {name: each for name, each in body["args"].items() if name not in ("token", "eraseMemory")}
                preview = self.host.call(request.path.rpartition("/")[2].replace("Confirm", "Preview"), **asked)
                body["args"]["token"] = preview["token"]
        return request._replace(parameters=scene.aimed(request.parameters), body=body)

    def _try(self, request, scene):
        """Returns whether it was accepted."""
        name, given = self.operations[request.verb, request.path]["operationId"], (request.parameters, request.body)
        began = time.monotonic()
        try:
            answer = self._send(request)
        except (OSError, HTTPException) as error:
            self.findings.fault(name, f"gave no answer: {error!r}", given)
            self.findings.read_log(name, given)
            assert self.host.process.poll() is None, "the Host exited"
            return False
        seconds, code = time.monotonic() - began, str(answer.status) if answer.status >= 400 else None
        if answer.content.startswith(b'{"ok":'):
            outcome = json.loads(answer.content)
            code = None if outcome["ok"] else outcome["error"]["code"]
            scene.learn(outcome.get("value"))
            if name == "tokenRotate" and not code:
                self.host.token = outcome["value"]["token"]
        self.findings.count(self.name, name, code, seconds)
        if answer.status >= 500 or code == "internal-error":
            self.findings.fault(name, f"answered {answer.status} {code}", given)
        for departure in self.judge(request, answer):
            self.findings.fault(name, departure, given)
        self.findings.read_log(name, given)
        return code is None

    def _send(self, request):
        # The server refuses a request line of over 8 kB before any of our code sees it.
        query = {name: str(value).encode(errors="surrogatepass")[:600] for name, value in request.parameters.items()}
        path = re.sub(r"\{(\w+)\}", lambda name: quote(query.pop(name[1], b""), safe="") or "-", request.path)
        body = request.body if isinstance(request.body, bytes | None) else json.dumps(request.body)
        with closing(HTTPConnection("127.0.0.1", self.host.port, timeout=PATIENCE_SECONDS)) as connection:
            headers = {"Authorization": f"Bearer {self.host.token}"}
            connection.request(request.verb.upper(), f"{path}?{urlencode(query)}", body, headers)
            response = connection.getresponse()
            is_endless = response.status == 200 and request.path.endswith("/stream")
            return Answer(response.status, dict(response.headers), b"" if is_endless else response.read())
