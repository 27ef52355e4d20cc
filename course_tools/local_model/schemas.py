"""A tool's JSON Schema in two forms: the signature that the model reads, and Ollama's grammar."""

import json
from typing import Any

Json = dict[str, Any]


def signature(tool: Json) -> str:
    """A tool as a signature, which takes a third of the tokens of its schema."""
    schema = tool["parameters"]
    lines = [f"- {tool['name']}({_fields(schema)}): {tool.get('description', '')}".rstrip(": ")]
    return "\n".join(lines + [f"  {n} is {_type(s)}" for n, s in schema.get("$defs", {}).items()])


def _fields(schema: Json) -> str:
    fields = []
    for name, field in schema.get("properties", {}).items():
        optional = "" if name in schema.get("required", []) else "?"
        note = field.get("description") if isinstance(field, dict) else None
        fields.append(f"{name}{optional}: {_type(field)}" + (f" ({note})" if note else ""))
    return ", ".join(fields)


def _type(schema: Json | bool) -> str:
    match schema:
        case {"enum": values}:
            return " | ".join(map(to_json, values))
        case {"const": value}:
            return to_json(value)
        case {"anyOf": options} | {"oneOf": options} | {"allOf": options}:
            return " | ".join(map(_type, options))
        case {"$ref": path}:
            return str(path.rpartition("/")[2])
        case {"items": items}:
            return f"[{_type(items)}]"
        case {"properties": _} if isinstance(schema, dict):
            return f"{{{_fields(schema)}}}"
        case {"format": kind} | {"type": kind}:
            return kind if isinstance(kind, str) else " | ".join(kind)
    return "any"


def grammar(root: Json, definitions: Json) -> Any:
    """A tool's schema, with what it refers to moved into the `definitions` that all tools share."""
    names: dict[str, str] = {}

    def moved(schema: Any) -> Any:
        if isinstance(schema, list):
            return [moved(item) for item in schema]
        if not isinstance(schema, dict):
            return schema
        if isinstance(path := schema.get("$ref"), str):
            if path not in names:
                name = names[path] = f"part{len(definitions)}"
                definitions[name] = target = root  # Reserves the name: a schema may be recursive.
                for key in path.split("/")[1:]:
                    target = target[key]
                definitions[name] = moved(target)
            return {"$ref": f"#/$defs/{names[path]}"}
        # Ollama fails on most patterns and on long limits. The tool checks those itself.
        return {
            key: moved(value)
            for key, value in schema.items()
            if key != "$defs" and (key not in ("pattern", "maxLength") or isinstance(value, dict))
        }

    return moved(root)


def record(**properties: Any) -> Json:
    """The schema of an object that has all these keys, in this order."""
    return {"type": "object", "properties": properties, "required": [*properties]}


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
