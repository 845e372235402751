"""A stand-in for a model's API, on 127.0.0.1: it plays a script and keeps each request.

A script maps a prompt to the steps that answer it, so a subagent follows the steps of its task.
"""

import json
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from real_clients.apis import Call, stream

Step = Call | str | Callable[[], str]
"""A tool call, a final answer, or something to do while the client waits for its answer."""


class ScriptedModel:
    def __init__(self):
        self.script: dict[str, list[Step]] = {}
        self.requests: list[tuple[str, dict]] = []
        self.refused: list[str] = []  # what a client asked of another host
        self._ids = count(1)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def heard(self, prompt: str) -> str:
        """The last request made in answer to a prompt, which holds that whole conversation."""
        return self.each_heard(prompt)[-1]

    def each_heard(self, prompt: str) -> list[str]:
        """The conversation before each step."""
        bodies = (body for asked, body in self.requests if asked == prompt)
        return [json.dumps(body, ensure_ascii=False) for body in bodies]

    def answer(self, path: str, body: dict) -> str:
        prompt = "" if _asks_for_a_title(body) else self._prompt_of(body)
        self.requests.append((prompt, body))
        steps = self.script.get(prompt)
        step = steps.pop(0) if steps else "Done."
        if callable(step):
            step = step()
        return stream(path, step, f"call_{next(self._ids)}")

    def _prompt_of(self, body: dict) -> str:
        """A client may put other paragraphs around a prompt, or quotation marks."""
        for message in reversed(body.get("messages") or body.get("input") or body["contents"]):
            if message.get("role") == "user" or message.get("type") == "agent_message":
                content = message.get("content") or message.get("parts") or []
                parts = [{"text": content}] if isinstance(content, str) else content
                for part in reversed(parts):
                    text = part.get("text") or part.get("encrypted_content") or ""
                    for said in (text, *reversed(text.split("\n\n"))):
                        if (prompt := said.strip().strip('"')) in self.script:
                            return prompt
        return ""


def _asks_for_a_title(body: dict) -> bool:
    """OpenCode does so with the person's prompt, beside the conversation."""
    return "You are a title generator" in str(body.get("messages", [])[:1])


class _Handler(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.server.model.refused.append(self.path)
        self.send_error(403)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        events = self.server.model.answer(self.path, body).encode()
        try:
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Content-Length", str(len(events)))
            self.end_headers()
            self.wfile.write(events)
        except ConnectionError:
            pass  # the script killed the client

    def log_message(self, *_):
        pass
