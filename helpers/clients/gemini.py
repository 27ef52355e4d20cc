"""Gemini's own chat model, made to accept the one argument of the lessons' that it lacks."""

from typing import Any

from langchain_google_genai import ChatGoogleGenerativeAI


class ChatGemini(ChatGoogleGenerativeAI):
    def bind_tools(self, *arguments: Any, **options: Any) -> Any:
        # Gemini has no such setting, and its client refuses an argument that it does not know.
        options.pop("parallel_tool_calls", None)
        return super().bind_tools(*arguments, **options)
