"""A loopback server for each provider, which refuses what that provider is documented to refuse.

None has been compared with the real service. Each rule names where it comes from.
"""

import base64
import hashlib
import json
import re
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import contract_model as model
from contract_model import Asked, Reply, text_of

KEY = "sk-contract-secret"
ANTHROPIC_SDK = "anthropic.types.MessageCreateParams"
SIGNATURES = "ai.google.dev/gemini-api/docs/thought-signatures"
PRESERVED = "platform.claude.com/docs/build-with-claude/preserved-thinking"
OLLAMA = "docs.ollama.com/api/openai-compatibility"


class Refused(Exception):
    def __init__(self, message, source, status=400):
        self.message, self.source, self.status = message, source, status


def rule(holds, message, source, status=400):
    if not holds:
        raise Refused(message, source, status)


class Contract(ThreadingHTTPServer):
    daemon_threads = True
    base = "/v1"
    model = ""  # For a provider that has no default.

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}{self.base}"
        self.bodies, self.refused = [], []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *details):
        self.shutdown()
        self.server_close()

    def error(self, refusal):
        return {"error": {"message": refusal.message, "code": refusal.status, "type": "error"}}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send(*self.server.listing(self.path))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        try:
            self.send(200, self.server.answer(self.path, self.headers, body))
        except Refused as refusal:
            self.server.refused.append(f"{refusal.message} ({refusal.source})")
            self.send(refusal.status, self.server.error(refusal))

    def send(self, status, answer):
        whole = isinstance(answer, dict)
        text = json.dumps(answer) if whole else "".join(map(_event, answer))
        self.send_response(status)
        self.send_header("Content-Type", "application/json" if whole else "text/event-stream")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


def _event(data):
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"


def _id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:12]}"


class ChatCompletions(Contract):
    key = KEY

    def answer(self, path, headers, body):
        spec = "openai.types.chat.CompletionCreateParams"
        rule(headers["Authorization"] == f"Bearer {self.key}", f"Bad key {KEY}", spec, 401)
        rule(path.endswith("/chat/completions"), f"Nothing is at {path}", spec, 404)
        messages = body["messages"]
        calls = {call["id"] for each in messages for call in each.get("tool_calls", [])}
        results = {each["tool_call_id"] for each in messages if each["role"] == "tool"}
        rule(calls == results, "Each tool call needs one tool message", spec)
        return self.completion(body, self.reply(body))

    def reply(self, body):
        return model.answer(model.from_openai(body))

    def completion(self, body, reply):
        calls = [
            {"index": n, "id": _id("call"), "type": "function",
             "function": {"name": name, "arguments": json.dumps(arguments)}}
            for n, (name, arguments) in enumerate(reply.calls)
        ]  # fmt: skip
        head = {"id": _id("chatcmpl"), "created": 1, "model": body["model"]}
        usage = {"prompt_tokens": 3, "completion_tokens": 2, "total_tokens": 5}
        end = {"index": 0, "finish_reason": "tool_calls" if calls else "stop"}
        if not body.get("stream"):
            message = {"role": "assistant", "content": reply.text, "tool_calls": calls or None}
            return head | {"choices": [end | {"message": message}], "usage": usage}
        deltas = [{"role": "assistant", "content": piece} for piece in self.pieces(reply)]
        deltas += [{"role": "assistant", "tool_calls": [call]} for call in calls]
        choices = [*({"index": 0, "delta": delta} for delta in deltas), end | {"delta": {}}]
        head["object"] = "chat.completion.chunk"
        chunks = [head | {"choices": [choice]} for choice in choices]
        if "stream_options" in body:
            chunks.append(head | {"choices": [], "usage": usage})
        return chunks

    def pieces(self, reply):
        return reply.pieces


class OpenAI(ChatCompletions):
    def answer(self, path, headers, body):
        reasons = body["model"].startswith(("gpt-5", "gpt-6"))
        reasons = reasons and body.get("reasoning_effort") != "none"
        message = "Unsupported value: 'temperature' does not support 0 with this model."
        source = "langchain_openai's validate_temperature, and its table of models"
        rule(not reasons or body.get("temperature", 1) == 1, message, source)
        if path == "/v1/responses":
            return self.response(body)
        message = "Function tools with reasoning_effort are not supported in /v1/chat/completions."
        refuses = reasons and body["model"] >= "gpt-5.6" and "tools" in body
        rule(not refuses, message, "github.com/BerriAI/litellm/pull/34569")
        return super().answer(path, headers, body)

    def response(self, body):
        items, source = body["input"], "openai.types.responses.ResponseCreateParams"
        calls, results = (
            {item["call_id"] for item in items if item.get("type") == kind}
            for kind in ("function_call", "function_call_output")
        )
        rule(calls == results, "Each function call needs one output", source)
        theirs = [item for item in items if item.get("role") != "assistant"]
        texts = [text_of(item.get("content") or item.get("output")) for item in theirs]
        schema = body.get("text", {}).get("format", {}).get("schema")
        tools = [tool["name"] for tool in body.get("tools", [])]
        reply = model.answer(Asked(texts, tools, schema, "tool_choice" in body))
        text = {"type": "output_text", "text": reply.text, "annotations": []}
        output = [{"type": "message", "id": "msg_1", "role": "assistant", "content": [text]}]
        output += [
            {"type": "function_call", "call_id": _id("call"), "name": n, "arguments": json.dumps(a)}
            for n, a in reply.calls
        ]
        whole = {"id": _id("resp"), "created_at": 1, "model": body["model"], "output": output}
        whole["status"] = "completed"
        whole["usage"] = {"input_tokens": 3, "output_tokens": 2, "total_tokens": 5}
        if not body.get("stream"):
            return whole
        at = {"type": "response.output_text.delta", "output_index": 0, "content_index": 0}
        pieces = [at | {"item_id": "msg_1", "delta": piece} for piece in reply.pieces]
        return [*pieces, {"type": "response.completed", "response": whole}]


class HuggingFace(ChatCompletions):
    """gpt-oss makes one call a reply, as reported for Ollama and llama.cpp. No embeddings."""

    def reply(self, body):
        reply = super().reply(body)
        if body["messages"][-1]["content"].startswith("Rewrite this question"):
            return Reply("A wording that the recordings have never embedded?")
        return Reply(reply.text, reply.calls[:1])


class Ollama(ChatCompletions):
    key = "unused"

    context = 4096  # docs.ollama.com/context-length: the default below 24 GiB of video memory.
    loaded = False

    def listing(self, path):
        if path == "/api/ps":
            running = [{"name": "qwen3:8b", "context_length": self.context}]
            return 200, {"models": running if self.loaded else []}
        return 200, {"data": [{"id": "qwen3:8b"}]}

    def answer(self, path, headers, body):
        if path == "/api/generate":  # With no prompt, it only loads the model.
            self.loaded = True
            return {"done_reason": "load"}
        # The real one would cut the prompt, and say nothing.
        rule(len(str(body).split()) < self.context, "The prompt was cut", OLLAMA)
        return super().answer(path, headers, body)

    def reply(self, body):
        # The real one would only be slow, or run out of context: here that is made visible.
        rule(body.get("reasoning_effort") == "none", "qwen3 thinks unless told not to", OLLAMA)
        return super().reply(body)


class Compatible(ChatCompletions):
    """Hides its models, thinks aloud, and does a second sum in its head, as a strong model may."""

    model = "my/thinker"

    def listing(self, path):
        return 401, {"error": {"message": "This key may not list models."}}

    def reply(self, body):
        reply, last = super().reply(body), body["messages"][-1]
        if last["role"] == "tool" and reply.calls and reply.calls[0][0] in ("add", "multiply"):
            name, numbers = reply.calls[0]
            a, b = numbers.values()
            reply = Reply(f"That makes {a + b if name == 'add' else a * b}.")
        if "response_format" in body:  # A server's grammar leaves no room for thinking.
            return reply
        return Reply(f"<think>\nPrivate musing.\n</think>\n\n{reply.text}", reply.calls)

    def pieces(self, reply):
        return re.findall(r".{1,3}", reply.text, re.DOTALL)  # So that the tags are split.


class Anthropic(ChatCompletions):
    base = ""

    def reply(self, body):
        """Its OpenAI layer ignores a schema: platform.claude.com/docs/en/api/openai-sdk"""
        return super().reply({name: body[name] for name in body.keys() - {"response_format"}})

    def answer(self, path, headers, body):
        from anthropic.types.message_create_params import MessageCreateParamsStreaming as Params

        if path == "/v1/chat/completions":
            return super().answer(path, headers, body)
        rule(
            path.removesuffix("?beta=true") == "/v1/messages",
            f"Nothing is at {path}",
            ANTHROPIC_SDK,
            404,
        )
        key = headers["x-api-key"] or headers["Authorization"].removeprefix("Bearer ")
        rule(key == KEY, f"Invalid key {key}", "anthropic.Anthropic.auth_headers", 401)
        rule(headers["anthropic-version"] and "max_tokens" in body, "Missing", ANTHROPIC_SDK)
        unknown = body.keys() - {*Params.__annotations__, "temperature"}
        rule(not unknown, f"Extra inputs are not permitted: {unknown}", ANTHROPIC_SDK)
        fixed = body["model"].startswith(("claude-opus-5", "claude-sonnet-5"))
        message = "`temperature` is deprecated for this model."
        rule(not (fixed and "temperature" in body), message, "langchain_anthropic's table")
        self.check_thinking(headers, body)
        return self.message(body, self.native_reply(body, self.texts(body)))

    def signature(self, body, turn):
        """What ties a thinking block to all that came before it."""
        before = [body.get("system"), body.get("tools"), body["messages"][:turn]]
        return hashlib.sha256(json.dumps(before).encode()).hexdigest()

    def check_thinking(self, headers, body):
        binding = body.get("thinking", {}).get("block_binding")
        has_beta = "thinking-binding-controls-2026-08-01" in headers.get("anthropic-beta", "")
        rule(has_beta or not binding, "block_binding needs its beta header", PRESERVED)
        if binding == {"prefix_mismatch_behavior": "drop_block"}:
            return
        for turn, message in enumerate(body["messages"]):
            for block in message["content"]:
                if isinstance(block, dict) and block["type"] == "thinking":
                    is_bound = block["signature"] == self.signature(body, turn)
                    rule(is_bound, "The block is bound to a different conversation.", PRESERVED)

    def texts(self, body):
        texts, waiting = [text_of(body.get("system"))], set()
        for message in body["messages"]:
            role, blocks = message["role"], message["content"]
            blocks = blocks if isinstance(blocks, list) else [{"type": "text", "text": blocks}]
            rule(role in ("user", "assistant"), "There is no such role", ANTHROPIC_SDK)
            results = {each["tool_use_id"] for each in blocks if each["type"] == "tool_result"}
            rule(results == waiting, "tool_result must follow its tool_use", ANTHROPIC_SDK)
            waiting = {each["id"] for each in blocks if each["type"] == "tool_use"}
            if role == "user":
                texts += [each.get("text") or text_of(each.get("content")) for each in blocks]
        return texts

    def native_reply(self, body, texts):
        tools, choice = body.get("tools", []), body.get("tool_choice", {})
        if len(tools) == 1 and choice.get("type") == "tool":  # LangChain's structured output.
            filled = model.answer(Asked(texts, schema=tools[0]["input_schema"]))
            return Reply("", [(tools[0]["name"], json.loads(filled.text))])
        schema = body.get("output_config", {}).get("format", {}).get("schema")
        forced = choice.get("type") in ("any", "tool")
        return model.answer(Asked(texts, [tool["name"] for tool in tools], schema, forced))

    def message(self, body, reply):
        calls = [
            {"type": "tool_use", "id": _id("toolu"), "name": name, "input": arguments}
            for name, arguments in reply.calls
        ]
        blocks = [{"type": "text", "text": reply.text}, *calls] if reply.text else calls
        usage = {"input_tokens": 3, "output_tokens": 2}
        head = {"id": _id("msg"), "type": "message", "role": "assistant", "model": body["model"]}
        end = {"stop_reason": "tool_use" if calls else "end_turn", "stop_sequence": None}
        if not body.get("stream"):
            if body["model"] == "claude-opus-5-5":  # It thinks unasked.
                signature = self.signature(body, len(body["messages"]))
                blocks = [{"type": "thinking", "thinking": "", "signature": signature}, *blocks]
            return head | end | {"content": blocks, "usage": usage}
        events = [{"type": "message_start", "message": head | {"content": [], "usage": usage}}]
        for index, block in enumerate(blocks):
            if block["type"] == "text":
                empty, deltas = {"text": ""}, [{"text": each} for each in reply.pieces]
            else:
                empty, deltas = {"input": {}}, [{"partial_json": json.dumps(block["input"])}]
            kind, at = "text_delta" if "text" in empty else "input_json_delta", {"index": index}
            events.append(at | {"type": "content_block_start", "content_block": block | empty})
            events += [
                at | {"type": "content_block_delta", "delta": each | {"type": kind}}
                for each in deltas
            ]
            events.append(at | {"type": "content_block_stop"})
        last = {"type": "message_delta", "delta": end, "usage": usage}
        return [*events, last, {"type": "message_stop"}]


class Gemini(ChatCompletions):
    base = ""
    signature = base64.b64encode(b"what the model was thinking").decode()
    unsigned = "Function call is missing a thought_signature in functionCall parts."

    def reply(self, body):
        """Its OpenAI layer wants the signatures back too."""
        calls = [call for each in body["messages"] for call in each.get("tool_calls", [])]
        rule(all("extra_content" in call for call in calls[:1]), self.unsigned, SIGNATURES)
        return super().reply(body)

    def answer(self, path, headers, body):
        if path == "/v1beta/openai/chat/completions":
            return super().answer(path, headers, body)
        sdk = "google.genai.models"
        route = re.fullmatch(r"/v1beta/models/([\w.-]+):(generate|streamGenerate)Content.*", path)
        rule(route, f"Nothing is at {path}", sdk, 404)
        rule(headers["x-goog-api-key"] == KEY, "API key not valid.", sdk)
        guide = "langchain_google_genai's list of models with fixed sampling and no prefill"
        rule(body["contents"][-1]["role"] == "user", "The last turn is the model's", guide)
        rule("temperature" not in body["generationConfig"], "temperature is deprecated", guide)
        for content in body["contents"]:
            rule(content["role"] in ("user", "model") and content["parts"], "Bad content", sdk)
            calls = [part for part in content["parts"] if "functionCall" in part]
            # The first call of each step is signed, and the signature must come back.
            rule(all(part.get("thoughtSignature") for part in calls[:1]), self.unsigned, SIGNATURES)
        reply = model.answer(self.asked(body))
        calls = [{"functionCall": {"name": name, "args": args}} for name, args in reply.calls]
        if calls:
            calls[0]["thoughtSignature"] = self.signature
        thought = [{"text": "Private musing.", "thought": True}]
        if route[2] == "generate":
            return self.response([*thought, {"text": reply.text}, *calls], route[1], "STOP")
        pieces = [thought, *([{"text": piece}] for piece in reply.pieces)]
        last = calls or [{"text": "", "thoughtSignature": self.signature}]
        return [
            *(self.response(p, route[1]) for p in pieces),
            self.response(last, route[1], "STOP"),
        ]

    def asked(self, body):
        contents = [body.get("systemInstruction", {"parts": []}), *body["contents"]]
        texts = []
        for part in (p for each in contents if each.get("role") != "model" for p in each["parts"]):
            result = part.get("functionResponse", {}).get("response", {})
            texts += [part.get("text", ""), *(str(text_of(each)) for each in result.values())]
        functions = [f for tool in body.get("tools", []) for f in tool["functionDeclarations"]]
        mode = body.get("toolConfig", {}).get("functionCallingConfig", {}).get("mode")
        schema = body["generationConfig"].get("responseJsonSchema")
        return Asked(texts, [each["name"] for each in functions], schema, mode == "ANY")

    def response(self, parts, name, finish=None):
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": finish}
        usage = {"promptTokenCount": 3, "candidatesTokenCount": 2, "totalTokenCount": 5}
        return {"candidates": [candidate], "usageMetadata": usage, "modelVersion": name}


CONTRACTS = {
    "openai": OpenAI,
    "huggingface": HuggingFace,
    "ollama": Ollama,
    "compatible": Compatible,
    "anthropic": Anthropic,
    "gemini": Gemini,
}
