"""Write docs/reference.md from the library's signatures and docstrings: python -m tools.reference"""

import ast
import inspect
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import physcore as pc

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
HEAD = """# API reference

All that `import physcore as pc` gives, made from the docstrings by `python -m tools.reference`. The
[manual](../README.md#manual) has the defaults of bodies, and examples. Units are SI, and quaternions are (w, x, y, z).
"""
Function = ast.FunctionDef


@cache
def _module(path: str) -> ast.Module:
    return ast.parse(Path(path).read_text("utf-8"))


def _definition(thing: Any) -> Any:
    """From the source, which has the defaults as written, and the docstrings of fields."""
    tree = _module(inspect.getsourcefile(inspect.unwrap(thing)) or "")
    return next(node for node in tree.body if getattr(node, "name", None) == thing.__name__)


def _signature(function: Function) -> str:
    arguments = function.args
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return ", ".join(part for part in ast.unparse(arguments).split(", ") if part not in ("self", "cls"))


def _members(cls: type) -> Iterator[tuple[str, str, str]]:
    """Name, how it is written, and docstring."""
    for node, after in pairwise([*_definition(cls).body, None]):
        if isinstance(node, Function):
            marks = {ast.unparse(mark).split(".")[-1] for mark in node.decorator_list}
            if not marks & {"setter", "overload"}:
                call = "" if marks & {"property", "cached_property"} else f"({_signature(node)})"
                yield node.name, node.name + call, ast.get_docstring(node) or ""
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            name = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
            is_told = isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant)
            yield name, name, ast.literal_eval(after.value) if is_told else ""  # type: ignore[union-attr]


def _call(cls: type) -> str:
    if issubclass(cls, Exception):
        return ""
    parameters = [each.replace(annotation=each.empty) for each in inspect.signature(cls).parameters.values()]
    is_made_by_users = not any(each.name.startswith("_") or each.name == "storage" for each in parameters)
    return str(inspect.Signature(parameters)) if is_made_by_users else ""


def _class(cls: type) -> Iterator[str]:
    """With the members of its bases, unless those have entries of their own."""
    bases = [base for base in cls.__mro__[1:] if base.__module__.startswith("physcore")]
    public = next((base for base in bases if base.__name__ in pc.__all__), None)
    yield f"`pc.{cls.__name__}{_call(cls)}`"
    yield ast.get_docstring(_definition(cls)) or ""
    if public:
        yield f"It is a [{public.__name__}](#{public.__name__.lower()})."
    own = [base for base in bases if not (public and issubclass(public, base))]
    members = {name: rest for each in (*own[::-1], cls) for name, *rest in _members(each) if name[0] != "_"}
    yield "\n".join(f"- `{call}`: {' '.join(told.split())}" for call, told in members.values() if told)
    if bare := [f"`{call}`" for call, told in members.values() if not told]:
        yield f"Also {', '.join(bare)}."


def page() -> str:
    paragraphs = [HEAD.strip()]
    for name in sorted(pc.__all__, key=str.lower):
        if inspect.isclass(thing := getattr(pc, name)):
            paragraphs += [f"## {name}", *_class(thing)]
        elif inspect.isfunction(thing):
            function = _definition(thing)
            paragraphs += [f"## {name}", f"`pc.{name}({_signature(function)})`", ast.get_docstring(function) or ""]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
