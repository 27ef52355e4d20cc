"""Small mechanical changes to a piece of code, each with a label that says what changed."""

import ast
import copy
from collections import Counter
from textwrap import shorten

OPERATORS = {
    ast.Lt: [ast.LtE, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitOr: [ast.BitAnd],
    ast.BitAnd: [ast.BitOr],
}
PAIRS = [("any", "all"), ("min", "max"), ("startswith", "endswith"), ("HumanMessage", "AIMessage")]
OPPOSITES = dict(PAIRS) | {second: first for first, second in PAIRS}
# Calls that return something like what they were given, so that the code may run without them.
WRAPPERS = {"abs", "dict", "list", "reversed", "round", "set", "sorted", "str"}
TIDYING_METHODS = {"casefold", "copy", "lower", "lstrip", "rstrip", "strip", "upper"}
# Without one of these the code fails at once, which says nothing about a check.
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# The lists from which one item at a time is dropped.
DROPPABLE = {"body", "orelse", "finalbody", "keywords", "ifs", "decorator_list", "elts"}


def mutants(code):
    """{label: changed code}. A label that comes up again gets a number: `0 -> 1 #2`."""
    tree = ast.parse(code)
    sources, labels, found = {ast.unparse(tree)}, Counter(), {}
    for label in _change_in_turn(tree):
        source = ast.unparse(ast.fix_missing_locations(tree))
        if source not in sources:
            sources.add(source)
            labels[label] += 1
            found[label if labels[label] == 1 else f"{label} #{labels[label]}"] = source
    return found


def _change_in_turn(parent):
    """Makes each change in place, yields its label, and undoes it."""
    for field, value in ast.iter_fields(parent):
        if field in ("annotation", "returns", "type_params"):
            continue
        is_list = isinstance(value, list)
        for index, node in enumerate(value if is_list else [value]):
            if not isinstance(node, ast.AST) or _is_docstring(node):
                continue
            for label, new in _changes(parent, field, node, is_list):
                setattr(
                    parent, field, value[:index] + new + value[index + 1 :] if is_list else new[0]
                )
                yield label
                setattr(parent, field, value)
            yield from _change_in_turn(node)


def _changes(parent, field, node, is_list):
    """(label, the nodes to put in place of this one)."""
    is_target = isinstance(getattr(parent, "ctx", None), ast.Store)
    if is_list and field in DROPPABLE and not isinstance(node, DEFINITIONS) and not is_target:
        yield f"drop {_text(node)}", [ast.Pass()] if isinstance(node, ast.stmt) else []
    if isinstance(node, ast.FormattedValue):
        yield f"drop {{{_text(node.value)}}}", []
    if isinstance(node, ast.Dict):
        for index, key in enumerate(node.keys):
            rest = {name: _without(getattr(node, name), index) for name in ("keys", "values")}
            label = f"key {_text(key)}" if key else f"**{_text(node.values[index])}"
            yield f"drop {label}", [ast.Dict(**rest)]
    if isinstance(node, ast.ExceptHandler) and node.type:
        yield f"except {_text(node.type)} -> KeyError", [_but(node, type=ast.Name("KeyError"))]
    if field == "iter":
        yield f"first of {_text(node)}", [_fill("[*{}][:1]", node)]
        yield f"last of {_text(node)}", [_fill("[*{}][-1:]", node)]
        yield f"reverse {_text(node)}", [_fill("[*{}][::-1]", node)]
    if field in ("test", "ifs"):
        yield f"negate {_text(node)}", [_fill("not {}", node)]
    if field == "test":
        yield f"always {_text(node)}", [ast.Constant(True)]
        yield f"never {_text(node)}", [ast.Constant(False)]
    if field == "args" and isinstance(node, ast.Subscript) and _text(node).endswith("['messages']"):
        yield f"last of {_text(node)}", [_fill("{}[-1:]", node)]
    for new in _replacements(node):
        yield f"{_text(node)} -> {_text(new)}", [new]


def _replacements(node):
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(value=str(value)):
            yield ast.Constant("" if value else "x")
        case ast.Compare(ops=ops):
            for index, op in enumerate(ops):
                for other in OPERATORS[type(op)]:
                    yield _but(node, ops=[*ops[:index], other(), *ops[index + 1 :]])
        case ast.BoolOp(op=op, values=values):
            yield _but(node, op=OPERATORS[type(op)][0]())
            yield from (_but(node, values=_without(values, i)) for i in range(len(values)))
        case ast.BinOp(op=op, left=left, right=right):
            yield from (_but(node, op=other()) for other in OPERATORS.get(type(op), []))
            yield from (left, right)
        case ast.AugAssign(op=op, target=target, value=value):
            yield from (_but(node, op=other()) for other in OPERATORS.get(type(op), []))
            yield ast.Assign([target], value, lineno=0)
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Subscript(slice=ast.Slice(), value=whole, ctx=ast.Load()):
            yield whole
        case ast.Call(func=ast.Name(id=name), args=[given, *_]) if name in WRAPPERS:
            yield given
        case ast.Call(func=ast.Attribute(attr=name, value=given)) if name in TIDYING_METHODS:
            yield given
        case ast.Name(id=name) if name in OPPOSITES:
            yield ast.Name(OPPOSITES[name])
        case ast.Attribute(attr=name) if name in OPPOSITES:
            yield _but(node, attr=OPPOSITES[name])
        case ast.Break():
            yield ast.Continue()
        case ast.Continue():
            yield ast.Break()


def _is_docstring(node):
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _but(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _without(items, index):
    return items[:index] + items[index + 1 :]


def _fill(template, node):
    return ast.parse(template.format(f"({ast.unparse(node)})"), mode="eval").body


def _text(node):
    return shorten(ast.unparse(node).splitlines()[0], 60, placeholder=" ...")
