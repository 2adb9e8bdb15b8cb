"""Holds `_core/wire/tool_facts.py` to the real binary."""

import json
import mmap

from codexkit._core.wire import tool_facts
from codexkit.testing import call
from tests.support.data import DEFAULT_MODEL, DIRECT_MODEL, MCP_SERVER

ALL_TOOLS = {"features.request_permissions_tool": True, "tools.update_plan.enabled": True}


def spec(name, **properties):
    schema = {"type": "object", "properties": properties}
    return {"type": "function", "name": name, "description": f"<{name}>", "inputSchema": schema}


def test_the_names_that_codex_drops(sdk, model):
    model.default, dropped = "ok", set()
    config = ALL_TOOLS | {"mcp_servers.demo": MCP_SERVER | {"required": True}}
    names = {*tool_facts.BUILT_IN_NAMES, "clock__curr_time", "ours"}
    for name in (DEFAULT_MODEL, "gpt-5.5"):
        sdk.run("go", model=name, config=config)
        offered = {own for own, tool in model.requests[-1].tools.items() if "description" in tool}
        offered -= {own for own in offered if model.requests[-1].tools[own]["type"] == "namespace"}
        assert offered <= tool_facts.BUILT_IN_NAMES
        sdk.run("go", model=name, config=config, dynamic_tools=[*map(spec, names)])
        dropped |= {own for own in names if f"<{own}>" not in json.dumps(model.requests[-1].body)}
    assert dropped == names - {"ours"}


def test_what_codex_keeps_of_a_schema(sdk, model):
    def sent(**properties):
        sdk.run("go", model=DIRECT_MODEL, dynamic_tools=[spec("t", **properties)])
        return model.requests[-1].tools["t"]["parameters"]["properties"]

    model.default, text = "ok", {"type": "string"}
    kept = {
        "a": text | {"description": "d", "enum": ["x"]},
        "b": {"type": "array", "items": text},
        "c": {"type": "object", "properties": {}, "required": [], "additionalProperties": text},
        **{name: {name: [text, {"type": "null"}]} for name in ("anyOf", "oneOf", "allOf")},
    }
    assert sent(**kept, lost=text | {"format": "date", "default": "x"}) == kept | {"lost": text}
    for size, survives in ((-100, True), (0, False)):
        field = text | {"description": "x" * (tool_facts.MAX_SCHEMA_BYTES + size)}
        assert ("description" in sent(a=field)["a"]) == survives


def test_how_a_call_arrives(sdk, model):
    calls = []
    sdk.on_request("item/tool/call", lambda params: calls.append(params.call_id) or 1 / 0)
    for name in (DEFAULT_MODEL, DIRECT_MODEL):
        model.script(call("a-b"), "ok")
        sdk.run("go", model=name, dynamic_tools=[spec("a-b")])
    assert [*map(tool_facts.is_from_code_mode, calls)] == [True, False]
    assert f"{{ {tool_facts.code_mode_name('a-b')}(" in json.dumps(model.requests[0].body)


def test_an_mcp_approval_is_marked(sdk, model):
    asked = []
    model.script(call("greet", namespace="mcp__demo"), "ok")
    sdk.run(
        "go", config={"mcp_servers.demo": MCP_SERVER | {"required": True}}, on_approval=asked.append
    )
    assert tool_facts.MCP_APPROVAL_KEY in asked[0].to_wire()["_meta"]


def test_the_binary_knows_the_form_of_an_answer(codex_bin):
    tag, body, _ = tool_facts.answers_text("id", [(0, "Which?", "Blue")]).split("\n")
    with (
        open(codex_bin, "rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        assert all(data.find(text.encode()) > 0 for text in (tag, *json.loads(body)[0]))
