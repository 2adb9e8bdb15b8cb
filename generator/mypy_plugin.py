"""Makes mypy hold the runtime to the schema in the two places where it would not by itself.

- `.get("name")` is an error if the `TypedDict`, or the `Literal` key type, has no such name.
- A method `call` with the parameters `(method: raw.RequestMethod, params, ...)` takes the params of
  that method, and gives its result in place of `Any`.
"""

from __future__ import annotations

from collections.abc import Callable

from mypy.errorcodes import TYPEDDICT_ITEM
from mypy.nodes import StrExpr, TypeInfo
from mypy.plugin import MethodSigContext, Plugin
from mypy.plugins.default import typed_dict_get_signature_callback
from mypy.typeops import make_simplified_union, try_getting_str_literals_from_type
from mypy.types import (
    AnyType,
    FunctionLike,
    Instance,
    Type,
    TypedDictType,
    get_proper_type,
)

_GETTERS = ("typing.Mapping.get", "builtins.dict.get", "builtins.dict.pop")


class SchemaPlugin(Plugin):
    def get_method_signature_hook(
        self, fullname: str
    ) -> Callable[[MethodSigContext], FunctionLike] | None:
        if fullname in _GETTERS:
            return _known_key
        if fullname.startswith("codexkit.") and fullname.endswith(".call"):
            return self._request
        return None

    def _request(self, context: MethodSigContext) -> FunctionLike:
        signature, method = context.default_signature, _first_text(context)
        if signature.arg_names[:2] != ["method", "params"] or method is None:
            return signature
        params, result = (self._table(name).get(method) for name in ("Params", "Result"))
        if params is None or result is None:
            return signature  # mypy then says that this is no `RequestMethod`.
        returned = get_proper_type(signature.ret_type)
        if isinstance(returned, Instance) and returned.args:  # A future or a coroutine.
            result = returned.copy_modified(args=[*returned.args[:-1], result])
        elif not isinstance(returned, AnyType):
            result = returned
        first, _, *rest = signature.arg_types
        return signature.copy_modified(arg_types=[first, params, *rest], ret_type=result)

    def _table(self, name: str) -> dict[str, Type]:
        symbol = self.lookup_fully_qualified(f"codexkit_protocol.raw.{name}ByMethod")
        assert symbol and isinstance(symbol.node, TypeInfo) and symbol.node.typeddict_type
        return symbol.node.typeddict_type.items


def _first_text(context: MethodSigContext) -> str | None:
    first = context.args[0][0] if context.args and context.args[0] else None
    return first.value if isinstance(first, StrExpr) else None


def _known_key(context: MethodSigContext) -> FunctionLike:
    owner, key = get_proper_type(context.type), _first_text(context)
    known: list[str] | None = None
    if isinstance(owner, TypedDictType):
        known = list(owner.items)
    elif isinstance(owner, Instance) and owner.args:
        known = try_getting_str_literals_from_type(make_simplified_union([owner.args[0]]))
    if key is not None and known is not None and key not in known:
        context.api.fail(f'The schema has no "{key}" here', context.context, code=TYPEDDICT_ITEM)
    return typed_dict_get_signature_callback(context)


def plugin(version: str) -> type[Plugin]:
    return SchemaPlugin
