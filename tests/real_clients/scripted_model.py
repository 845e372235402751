"""A stand-in for a model's API, on 127.0.0.1: it plays a script and keeps each request.

A script maps a prompt to the steps that answer it, so a subagent follows the steps of its task.
"""

import json
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple


class Call(NamedTuple):
    """One tool call, in a client's own words."""

    name: str
    arguments: dict | str
    namespace: str = ""


Step = Call | str | Callable[[], str]
"""A tool call, a final answer, or something to do while the client waits for its answer."""


class ScriptedModel:
    def __init__(self):
        self.script: dict[str, list[Step]] = {}
        self.requests: list[tuple[str, dict]] = []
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
        bodies = [body for asked, body in self.requests if asked == prompt]
        return json.dumps(bodies[-1], ensure_ascii=False)

    def answer(self, path: str, body: dict) -> list[dict]:
        prompt = self._prompt_of(body)
        self.requests.append((prompt, body))
        steps = self.script.get(prompt)
        step = steps.pop(0) if steps else "Done."
        if callable(step):
            step = step()
        speak = _responses_events if path.endswith("/responses") else _messages_events
        return speak(step, f"call_{next(self._ids)}")

    def _prompt_of(self, body: dict) -> str:
        for message in reversed(body.get("messages") or body.get("input") or []):
            if message.get("role") == "user" or message.get("type") == "agent_message":
                content = message["content"]
                parts = [{"text": content}] if isinstance(content, str) else content
                for part in reversed(parts):
                    text = part.get("text") or part.get("encrypted_content") or ""
                    if text.strip() in self.script:
                        return text.strip()
        return ""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        events = self.server.model.answer(self.path, body)
        stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode()
        try:
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Content-Length", str(len(stream)))
            self.end_headers()
            self.wfile.write(stream)
        except ConnectionError:
            pass  # the script killed the client

    def log_message(self, *_):
        pass


def _messages_events(step: Call | str, call_id: str) -> list[dict]:
    """Anthropic's Messages API."""
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": call_id, "name": step.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{call_id}", "type": "message", "role": "assistant", "model": "scripted"}
    reason = "tool_use" if isinstance(step, Call) else "end_turn"
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses_events(step: Call | str, call_id: str) -> list[dict]:
    """OpenAI's Responses API."""
    if isinstance(step, str):
        content = [{"type": "output_text", "text": step}]
        item = {"type": "message", "role": "assistant", "id": f"msg_{call_id}", "content": content}
    elif isinstance(step.arguments, str):
        item = {"type": "custom_tool_call", "name": step.name, "input": step.arguments}
    else:
        item = {"type": "function_call", "name": step.name, "arguments": json.dumps(step.arguments)}
    if isinstance(step, Call):
        item |= {"call_id": call_id} | ({"namespace": step.namespace} if step.namespace else {})
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return [
        {"type": "response.created", "response": {"id": f"resp_{call_id}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{call_id}", "usage": usage}},
    ]
