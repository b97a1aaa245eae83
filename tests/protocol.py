"""Write the page's types and its list of panels from Python's: ``python -m tests.protocol``."""

import inspect
import json
from pathlib import Path
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from pyramid_widget.widget import protocol
from pyramid_widget.widget.board import _SWITCHES, PyramidWidget
from pyramid_widget.widget.gestures import TableGestures
from pyramid_widget.widget.panels import PANELS

FOLDER = Path(__file__).parents[1] / "js" / "src" / "generated"
HEAD = "// Made from pyramid_widget/widget by `python -m tests.protocol`. Do not edit it.\n"
PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null"}


def typescript(kind, interfaces):
    """A Python type in TypeScript. The interfaces that it needs are added, by class."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        return " | ".join(map(json.dumps, arguments))
    parts = [typescript(argument, interfaces) for argument in arguments]
    if origin in (Union, UnionType):
        return " | ".join(parts)
    if origin:
        forms = {list: "Array<{}>", dict: "Record<{}>", tuple: "[{}]"}
        return forms[origin].format(", ".join(parts))
    if not is_typeddict(kind):
        return PLAIN[kind]
    if kind not in interfaces:
        fields = {name: typescript(t, interfaces) for name, t in get_type_hints(kind).items()}
        interfaces[kind] = f"/** {inspect.getdoc(kind)} */\n" + interface(kind.__name__, fields)
    return kind.__name__


def interface(name, fields):
    lines = "".join(f"  {field}: {kind};\n" for field, kind in fields.items())
    return f"export interface {name} {{\n{lines}}}\n"


def action(name, method, interfaces):
    fields = [
        f"{field}{'' if needed else '?'}: {typescript(kind, interfaces)}"
        for field, (kind, needed) in protocol.parameters_of(method).items()
    ]
    return "\n  | { " + "; ".join([f'action: "{name}"', *fields]) + " }"


def switch(trait):
    values = [*getattr(trait, "values", ()), *[None] * trait.allow_none]
    return " | ".join(map(json.dumps, values)) or "boolean"


def types():
    interfaces = {}
    for kind in (protocol.Table, protocol.Receipt):
        typescript(kind, interfaces)
    panels = {p.name: typescript(get_type_hints(p.describe)["return"], interfaces) for p in PANELS}
    gestures = [pair for o in (TableGestures, *PANELS) for pair in protocol.gestures_of(o).items()]
    assert len(dict(gestures)) == len(gestures), "two gestures have one name"
    assert not panels.keys() & get_type_hints(protocol.Table).keys(), "a panel has a table's key"
    actions = "".join(action(name, method, interfaces) for name, method in gestures)
    switches = {name: switch(getattr(PyramidWidget, name)) for name in _SWITCHES}
    return "\n".join(
        [
            HEAD,
            *interfaces.values(),
            interface("Panels", panels),
            interface("Switches", switches),
            f"export const SWITCHES = {json.dumps(list(switches))} as const;\n",
            f"export type Action ={actions};\n",
        ]
    )


def panels():
    imports = "".join(f'import p{n} from "../panels/{p.name}";\n' for n, p in enumerate(PANELS))
    rows = "".join(
        f'  {{ name: "{panel.name}", isControl: {json.dumps(panel.is_control)}, ...p{n} }},\n'
        for n, panel in enumerate(PANELS)
    )
    return f"{HEAD}{imports}\nexport const PANELS = [\n{rows}];\n"


def files():
    return {FOLDER / "protocol.ts": types(), FOLDER / "panels.ts": panels()}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
