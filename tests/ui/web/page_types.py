"""Writes the page's types from the Python ones: `uv run python -m tests.ui.web.page_types`."""

import json

from msgspec import inspect

from hand_cli.ui.web.picture import PageMessage
from hand_cli.ui.web.routes import PAGE
from hand_p2p.rules.cards import FACES

FILE = PAGE / "scripts" / "picture.d.ts"
HEAD = """\
// Generated from the node's types by tests/ui/web/page_types.py. It is for the type checker only.

/** A printed name, such as "10H" or "JK". */
type Card = string;
type Ask = { do: string; [fact: string]: unknown };
type Phrase = string | Record<string, string>;
"""
SIMPLE = {
    inspect.StrType: "string",
    inspect.BytesType: "string",  # In base 64.
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.BoolType: "boolean",
    inspect.NoneType: "null",
}


def page_types():
    interfaces = {}

    def typescript(kind):
        match kind:
            case inspect.StructType(tag_field="do"):
                return "Ask"
            case inspect.StructType(cls=cls, fields=fields):
                if cls.__name__ not in interfaces:
                    interfaces[cls.__name__] = ""
                    omits = cls.__struct_config__.omit_defaults
                    interfaces[cls.__name__] = "".join(member(field, omits) for field in fields)
                return cls.__name__
            case inspect.TupleType(item_types=kinds) if len({*map(typescript, kinds)}) > 1:
                return f"[{', '.join(map(typescript, kinds))}]"
            case inspect.UnionType(types=kinds) | inspect.TupleType(item_types=kinds):
                union = " | ".join(dict.fromkeys(map(typescript, kinds)))
                return union if isinstance(kind, inspect.UnionType) else array(union)
            case inspect.CollectionType(item_type=item):
                return array(typescript(item))
            case inspect.DictType(value_type=value):
                return f"Record<string, {typescript(value)}>"
            case inspect.LiteralType(values=values):
                return "Card" if set(values) == set(FACES) else " | ".join(map(json.dumps, values))
            case inspect.Metadata(type=inner):
                return typescript(inner)
        return SIMPLE[type(kind)]

    def array(item):
        return f"({item})[]" if " | " in item else f"{item}[]"

    def member(field, omits):
        if omits and not field.required:
            return f"  {field.name}?: {typescript(field.type).removesuffix(' | null')};\n"
        return f"  {field.name}: {typescript(field.type)};\n"

    typescript(inspect.type_info(PageMessage))
    return HEAD + "".join(f"\ninterface {name} {{\n{body}}}\n" for name, body in interfaces.items())


if __name__ == "__main__":
    FILE.write_text(page_types(), encoding="utf-8")
