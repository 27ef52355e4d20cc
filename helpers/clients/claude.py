"""Claude's own chat model, made to fill in a schema in the way that every recent Claude can."""

from typing import Any

from langchain_anthropic import ChatAnthropic


class ChatClaude(ChatAnthropic):
    def with_structured_output(self, *arguments: Any, **options: Any) -> Any:
        # LangChain's default forces a tool call or, for a model that thinks, only hopes for one.
        options.setdefault("method", "json_schema")
        return super().with_structured_output(*arguments, **options)
