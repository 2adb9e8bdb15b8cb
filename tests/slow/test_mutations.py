"""`nox -s mutate`: with any one of these faults in the generator, a parity test fails.

A fault counts only if its text is found, the generator still runs, and the output changes.
"""

import pytest

from generator import render, snapshot
from tests.support.checkout import Checkout

SCHEMA, NAMING = "generator/schema.py", "generator/naming.py"
METHODS, HELP = "generator/methods.py", "generator/cli_help.py"
TYPES, DECODERS, SOURCE, RPC, CLI, RAW, UNKNOWN, REFERENCE = (
    f"generator/render/{name}.py"
    for name in ("types", "decoders", "source", "rpc", "cli", "raw", "unknown", "reference")
)
MODEL, WIRE, ARGV = (f"generator/support/_{name}.py" for name in ("model", "wire", "argv"))
TYPES_J2, RPC_J2, METHODS_J2, CLI_J2, UNIONS_J2, OPTIONS_J2 = (
    f"templates/{name}.py.j2" for name in ("types", "rpc", "methods", "cli", "unions", "options")
)
BYPASS = "--dangerously-bypass-approvals-and-sandbox"
SWAPPED = {"--ephemeral": BYPASS, BYPASS: "--ephemeral"}

# By the parity tests that are run first: what goes wrong, the file, its text, and the new text.
# fmt: off
FAULTS = {
    "types": [
        ("int is Any", SCHEMA, '"integer": "int"', '"integer": "Any"'),
        ("int is float", SCHEMA, '"integer": "int"', '"integer": "float"'),
        ("bool is int", SCHEMA, '"boolean": "bool"', '"boolean": "int"'),
        ("no field is required", SCHEMA, "wire in required, default",
         "wire in required and wire in ('type', 'method'), default"),
        ("one field is required", SCHEMA, "wire in required, default",
         "wire in required or wire == 'cursor', default"),
        ("a field is lost", SCHEMA, "if own is not False}", "if wire != 'durationMs'}"),
        ("boolean defaults are flipped", SCHEMA, "wire in required, default,",
         "wire in required, (not default) if isinstance(default, bool) else default,"),
        ("an enum gains a value", SCHEMA, 'else schema["enum"])',
         'else schema["enum"] + ["x"] * (len(schema["enum"]) > 3))'),
        ("an enum loses a value", SCHEMA, 'else schema["enum"])', 'else schema["enum"][:5])'),
        ("a map holds anything", SCHEMA, 'schema.get("additionalProperties") or True', "True"),
        ("a union loses a variant", SCHEMA, "        return ir.union(members)\n",
         "        return ir.union(members[:-1] if name == 'ThreadItem' else members)\n"),
        ("no camel case", SCHEMA, "field.camel_case = camel", "pass"),
        ("no group is needed", SCHEMA, "groups if all(groups) else []", "[]"),
        ("names lose their underscores", NAMING, "return _finish(snake(name), _TAKEN_MEMBERS",
         "return _finish(snake(name).replace('turn_id', 'turnid'), _TAKEN_MEMBERS"),
        ("experimental types are stable", METHODS, "declaration.experimental = twin is None",
         "declaration.experimental = twin is None and name.endswith('Request')"),
        ("a list holds anything", SOURCE, 'f"list[{annotation(item, prefix)}]"', '"list[Any]"'),
        ("descriptions are cut", SOURCE, 'text.strip().split("\\n"):',
         'text.strip().split("\\n")[:1]:'),
        ("defaults are ignored", TYPES, "elif self._usable_default(own):", "elif False:"),
        ("the constructor has no default", TYPES, "                default = absent\n",
         "                default = 'None'\n"),
        ("what is not given is null", TYPES, 'default = "UNSET" if sent else "None"',
         'default = "None"'),
        ("what is absent is null", TYPES, "if sent and not received:", "if False:"),
        ("Unset is not annotated", TYPES, '" | Unset" if sent', '"" if sent'),
        ("the directions are swapped", TYPES, "sent, received = directions(protocol)",
         "received, sent = directions(protocol)"),
        ("a tag has no default", TYPES, "absent = default = literal(own.constant)",
         "absent = literal(own.constant)"),
        ("keys are read by Python name", TYPES, "[literal(own.wire), fallback]",
         "[literal(own.name), fallback]"),
        ("keys are written by Python name", TYPES, "{own.name: own.wire for own",
         "{own.name: own.name for own"),
        ("null is sent anywhere", TYPES, "self.types.never_null(record)", "()"),
        ("null is sent nowhere", TYPES, "self.types.never_null(record)",
         "tuple(own.wire for own in record.fields if not own.required)"),
        ("unions have no unknown member", TYPES, '["UnknownVariant"] * bool(dispatch)', "[]"),
        ("lists are not decoded", DECODERS, "{self.expression(inner, item, depth + 1)} for",
         "{item} for"),
        ("maps are not decoded", DECODERS, "body = self.expression(inner, item, depth + 1)",
         "body = item"),
        ("a tag gives another variant", DECODERS, "self.function(r.name)) for r in records]",
         "self.function(records[0].name)) for r in records]"),
        ("the loosest variant wins", DECODERS, "-len(pair[1])", "len(pair[1])"),
        ("a union refuses its strings", DECODERS, "        if scalars:", "        if False:"),
        ("a union of one takes any tag", DECODERS, "if not (tagged or (", "if not (("),
        ("an empty list is None", TYPES, 'f"v and {decoded}"', 'f"{decoded} if v else None"'),
        ("aliases have no doc", TYPES, "docstring(alias.doc,", 'docstring("",'),
        ("experimental fields are stable", METHODS, "field.wire not in stable_fields", "False"),
        ("variants have other names", SCHEMA, "label + name, stem", "name + label, stem"),
        ("a newer variant lacks its tag", UNKNOWN, "keys.update(", "set("),
        ("raw fields are all optional", RAW, "if field.required else", "if False else"),
        ("raw keys are Python names", RAW, "{field.wire: _field(", "{field.name: _field("),
        ("the source is forgotten", TYPES_J2, "o._source = d", "o._source = {}"),
        ("pydantic needs no tag", TYPES_J2, "{% if record.tags %}", "{% if false %}"),
        ("a newer variant loses its JSON", TYPES_J2,
         'return UnknownVariant(union="{{ alias.name }}", raw=d)',
         'return UnknownVariant(union="{{ alias.name }}", raw=None)'),
        ("extra fields are dropped", MODEL, "wire_object(self.extra, ()) | ", ""),
        ("replace forgets what was absent", MODEL, "self._source = source", "self._source = None"),
        ("all objects of a class are equal", MODEL, "other.extra and all(", "other.extra or all("),
        ("False is left out", WIRE, "if value is not UNSET and (",
         "if value is not UNSET and value is not False and ("),
    ],
    "rpc": [
        ("every reply is a logout", RPC, "decoders.function(method.response)",
         "decoders.function('LogoutAccountResponse')"),
        ("replies are not decoded", RPC, "if method.response and dec", "if False and dec"),
        ("stubs return Any", RPC, '"types.{method.response}" if method.response', '"" if False'),
        ("a request has another response", METHODS, "overrides.get(method.wire),",
         "overrides.get(method.wire) and 'LogoutAccountResponse',"),
        ("a server request has no response", RPC, "row = (params_name(method), method.response,",
         "row = (params_name(method), None,"),
        ("the table has no experimental request", RPC,
         "(method.name, params_name(method), method.response, method.experimental)",
         "(method.name, params_name(method), method.response, False)"),
        ("a stub's doc hides that it is experimental", RPC,
         "{'Experimental. ' * method.experimental}", ""),
        ("a stub sends another method", RPC, "[literal(method.wire), params,",
         "[literal(method.wire.replace('unarchive', 'archive')), params,"),
        ("keywords default to None", RPC, '" | Unset = UNSET"', '" | Unset = None"'),
        ("no keyword is required", RPC, "elif not field.required:", "else:"),
        ("stubs send null anywhere", RPC, "never_null = types.never_null(record)", "pass"),
        ("optional params are never null", RPC, "if types.nullable(method.params):", "if False:"),
        ("the timeout is dropped", RPC, 'decode, "request_timeout"]', 'decode, "None"]'),
        ("keywords go by position", RPC, '*positional, "*", *keywords',
         '*positional, *sorted(keywords, key=lambda k: "=" in k)'),
        ("keywords take anything", SOURCE, "if type_ in (ir.ANY, ir.NULL):\n        return text",
         "if type_ == ir.Plain('bool') or type_ in (ir.ANY, ir.NULL):\n        return 'Any'"),
        ("no keyword takes a path object", SOURCE, '" | os.PathLike[str]"', '""'),
        ("an option keeps its Python name", RPC, "wires[field.name] = field.wire", "pass"),
        ("no option is omitted", RPC, "keys.keys() - options.omit", "keys"),
        ("options can be null", RPC, "never_null += protocol.types.never_null(record)", "pass"),
        ("options are required", OPTIONS_J2, "total=False", "total=True"),
        ("notifications share a class", METHODS, "if uses[method.params] > 1:", "if False:"),
        ("a notification has another method", TYPES, "literal(record.method),",
         "literal(record.method.replace('started', 'completed')),"),
        ("a notification's method is any string", TYPES_J2, "Literal[{{ record.method }}]", "str"),
        ("a notification is not in the union", UNIONS_J2, "{% for _, name in members %}",
         "{% for _, name in members[1:] %}"),
        ("the table's columns are swapped", METHODS_J2, "params: str | None\n    response:",
         "response: str | None\n    params:"),
        ("async stubs do not await", RPC_J2, "return {{ await_ }}", "return "),
        ("raw results are anything", RAW, 'm.response or "Any"', '"Any"'),
        ("the reference has no responses", REFERENCE, "(params_name(method), method.response)",
         "(params_name(method), None)"),
    ],
    "cli": [
        ("two flags are swapped", CLI, "_argument(flag.name, flag.long,",
         f"_argument(flag.name, {SWAPPED}.get(flag.long, flag.long),"),
        ("switches are on", CLI, '" = False" if kind', '" = True" if kind'),
        ("a flag is at the wrong level", CLI, "flag.long, level,", "flag.long, len(path),"),
        ("choices are not checked", CLI, "required, flag.choices, conflicts",
         "required, (), conflicts"),
        ("choices are not annotated", CLI, "    if choices:", "    if False:"),
        ("a choice is lost", HELP, 'inline[1].split(", ")', 'inline[1].split(", ")[1:]'),
        ("listed choices are lost", HELP, '"Possible values:\\n"', '"Possible choices:\\n"'),
        ("a flag is lost", HELP, '("--help", "--version")', '("--help", "--version", "--oss")'),
        ("no flag repeats", HELP, 'bool(flag["many"])', "False"),
        ("no flag is required", CLI, "flag.required and not inherited", "False"),
        ("no positional is required", HELP, 'head["value"][0] == "<"', "False"),
        ("conflicts are allowed", CLI, "if long in names)", "if False)"),
        ("the parents' flags are lost", CLI, "range(len(path), -1, -1)", "[len(path)]"),
        ("no flag takes a path object", CLI, '"str | os.PathLike[str]"', '"str"'),
        ("positionals are reversed", CLI, "in command.positionals:",
         "in reversed(command.positionals):"),
        ("config is not TOML", CLI, '"config" if flag.name == "config" else "pairs"', '"pairs"'),
        ("a group is not needed", CLI_J2, "{% if builder.needs_one_of %}", "{% if false %}"),
        ("a builder runs its parent", CLI, '"words": literal(path)', '"words": literal(path[:2])'),
        ("positionals can be read as flags", ARGV, '*argv, "--", *', "*argv, *"),
        ("only the first value is passed", ARGV, "value if many else", "value[:1] if many else"),
        ("all builders of a class are equal", ARGV, "self._values() == other._values()", "True"),
    ],
}
# fmt: on


def parity_tests(checkout, first):
    """Runs until a test fails."""
    files = [f"tests/parity/test_{name}.py" for name in dict.fromkeys([first, *FAULTS])]
    return checkout.python("-m", "pytest", "-qx", "--tb=no", "-p", "no:cacheprovider", *files)


def output_of(checkout):
    return [snapshot.read_tree(checkout.root, directory) for directory in render.OWNED]


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """A checkout whose parity tests pass, and its output."""
    checkout = Checkout(tmp_path_factory.mktemp("mutations"))
    checkout.succeeds("-m", "generator", "generate")
    done = parity_tests(checkout, "types")
    assert done.returncode == pytest.ExitCode.OK, done.stdout
    return checkout, output_of(checkout)


@pytest.mark.timeout(300)
@pytest.mark.parametrize(
    ("first", "file", "old", "new"),
    [pytest.param(first, *row, id=title) for first in FAULTS for title, *row in FAULTS[first]],
)
def test_a_fault_is_caught(sound, first, file, old, new):
    checkout, sound_output = sound
    original = (checkout.root / file).read_bytes()
    try:
        checkout.replace(file, old, new)
        checkout.succeeds("-m", "generator", "generate")
    finally:
        (checkout.root / file).write_bytes(original)
    assert output_of(checkout) != sound_output, "the fault changes nothing"
    done = parity_tests(checkout, first)
    # Any other code means that the tests did not run, as when the package cannot be imported.
    assert done.returncode == pytest.ExitCode.TESTS_FAILED, done.stdout + done.stderr
    assert "\nFAILED tests" in done.stdout, done.stdout
