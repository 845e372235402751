"""One answer of a model, as each maker's API streams it."""

import json
from typing import NamedTuple


class Call(NamedTuple):
    """One tool call, in a client's own words."""

    name: str
    arguments: dict | str
    namespace: str = ""


def stream(path: str, step: Call | str, call_id: str) -> str:
    """The server-sent events that answer a request to this path."""
    if path.endswith("/chat/completions"):
        return "".join(map(_data, _chat_chunks(step, call_id))) + "data: [DONE]\n\n"
    if ":streamGenerateContent" in path:
        return _data(_gemini_chunk(step))
    speak = _responses_events if path.endswith("/responses") else _messages_events
    return "".join(f"event: {event['type']}\n{_data(event)}" for event in speak(step, call_id))


def _data(event: dict) -> str:
    return f"data: {json.dumps(event)}\n\n"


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


def _chat_chunks(step: Call | str, call_id: str) -> list[dict]:
    """OpenAI's Chat Completions API."""
    if isinstance(step, Call):
        function = {"name": step.name, "arguments": json.dumps(step.arguments)}
        call = {"index": 0, "id": call_id, "type": "function", "function": function}
        delta, reason = {"tool_calls": [call]}, "tool_calls"
    else:
        delta, reason = {"content": step}, "stop"
    chunk = {"id": f"chat_{call_id}", "object": "chat.completion.chunk", "model": "scripted"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    return [
        {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
        {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage},
    ]


def _gemini_chunk(step: Call | str) -> dict:
    """Google's Gemini API."""
    if isinstance(step, Call):
        part = {"functionCall": {"name": step.name, "args": step.arguments}}
    else:
        part = {"text": step}
    return {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
    }
