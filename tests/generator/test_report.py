from generator.report import report

TEXT = {"type": "string"}
PAGE = "Usage: codex\n\nOptions:\n      --{}\n          A flag\n  -h, --help\n"


def test_changes_are_listed_under_python_names_with_the_breaking_ones_first(protocol_of):
    def definitions(fields, required, modes, **more):
        params = {"type": "object", "properties": fields, "required": required}
        return {
            "DoItParams": params,
            "DoItResponse": {"type": "object"},
            "Mode": {"enum": modes},
            **more,
        }

    old = protocol_of(
        definitions({"oldName": TEXT, "size": TEXT, "hint": TEXT}, [], ["a", "b"], Gone=TEXT),
        {"do/it": "DoItParams", "old/call": "DoItParams"},
        page=PAGE.format("old-flag"),
    )
    new = protocol_of(
        definitions(
            {"newName": TEXT, "size": {"type": "integer"}, "hint": TEXT | {"deprecated": True}},
            ["newName"],
            ["a", "c"],
            Strange={"not": TEXT},
        ),
        {"do/it": "DoItParams", "new/call": "DoItParams"},
        page=PAGE.format("new-flag"),
    )
    assert report(old, new).split("\n\n", 2)[2] == (
        "## Breaking\n\n"
        "- Removed method `rpc.old_call`\n"
        "- Removed type `types.Gone`\n"
        "- Added required field `types.DoItParams.new_name`\n"
        "- Removed field `types.DoItParams.old_name`\n"
        "- Changed field `types.DoItParams.size` from `None | str` to `None | int`\n"
        "- Removed enum value `types.Mode: 'b'`\n"
        "- Removed flag `cli.Codex.old_flag`\n"
        "\n## Raw JSON fallbacks\n\n"
        "- `Strange` is raw JSON because of the keyword `not`.\n"
        "\n## Added\n\n"
        "- Method `rpc.new_call`\n"
        "- Type `types.Strange`\n"
        "- Enum value `types.Mode: 'c'`\n"
        "- Flag `cli.Codex.new_flag`\n"
        "\n## Changed\n\n"
        "- The field `types.DoItParams.hint` is now deprecated\n"
    )
    assert "##" not in report(old, old)
