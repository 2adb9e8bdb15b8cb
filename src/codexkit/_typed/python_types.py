"""What pydantic does for `output=`: a type's schema, and its value from JSON data."""

from __future__ import annotations

from typing import Any

import pydantic
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import SchemaValidator, core_schema, to_json

from ..base_errors import ValidationError
from .schema_tree import CLASS_MARK, DECIMAL_MARK, Schema
from .typed_dicts import adaptable

_JSON_SCALARS = (str, int, float, bool, type(None))


class PythonType:
    def __init__(self, wanted: Any) -> None:
        self._classes: list[Any] = []  # pydantic's own schema of each, by its mark
        self._validators: dict[int, SchemaValidator] = {}
        try:
            self._adapter = pydantic.TypeAdapter(adaptable(wanted))
            self.schema = self._adapter.json_schema(schema_generator=_marking(self._classes))
        except (pydantic.PydanticUserError, NameError, SyntaxError, TypeError) as error:
            cause = str(error).splitlines()[0]
            raise ValidationError(f"output {wanted!r:.80} has no JSON Schema: {cause}") from None

    def convert(self, value: Any) -> Any:
        try:
            return _validate(self._adapter, value)
        except pydantic.ValidationError as error:
            raise ValueError(first_problems(error)) from None

    def build(self, mark: int, fields: Any) -> Any:
        """An instance of the one class that has this mark in `schema`."""
        if mark not in self._validators:
            whole: Any = self._adapter.core_schema
            own = {key: value for key, value in self._classes[mark].items() if key != "ref"}
            schema = core_schema.definitions_schema(own, whole.get("definitions", []))
            self._validators[mark] = SchemaValidator(schema)
        try:
            return _validate(self._validators[mark], fields)
        except pydantic.ValidationError as error:
            raise ValueError(f"{error.title}.{first_problems(error)}") from None


def _validate(validator: Any, value: Any) -> Any:
    if _is_json(value):
        return validator.validate_json(to_json(value))
    return validator.validate_python(value, strict=False)  # Dates and the like are still text.


def _is_json(value: Any) -> bool:
    if type(value) in (dict, list):
        return all(map(_is_json, value.values() if type(value) is dict else value))
    return type(value) in _JSON_SCALARS


def _marking(classes: list[Any]) -> type[GenerateJsonSchema]:
    def marked(written: Schema, schema: Any) -> Schema:
        if "properties" in written:  # A RootModel has none; it is what it wraps.
            written[CLASS_MARK] = len(classes)
            classes.append(schema)
        return written

    class Marking(GenerateJsonSchema):
        def model_schema(self, schema: core_schema.ModelSchema) -> Schema:
            return marked(super().model_schema(schema), schema)

        def dataclass_schema(self, schema: core_schema.DataclassSchema) -> Schema:
            return marked(super().dataclass_schema(schema), schema)

        def decimal_schema(self, schema: core_schema.DecimalSchema) -> Schema:
            number, text = super().decimal_schema(schema)["anyOf"]
            text["pattern"] = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
            return {"anyOf": [branch | {DECIMAL_MARK: True} for branch in (number, text)]}

    return Marking


def first_problems(error: pydantic.ValidationError) -> str:
    found = error.errors(include_input=False)[:5]
    return "; ".join(f"{'.'.join(map(str, own['loc']))}: {own['msg']}" for own in found)
