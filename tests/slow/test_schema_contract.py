"""After a bump that renames or removes what the runtime uses, `sync` writes the tree, and mypy
fails at the line that uses it, with the old name in its message. The report names the file too."""

import json
import re
import sys

import pytest

from generator import naming, report, snapshot
from tests.support.checkout import ROOT, Checkout

# What is changed, the definition that it is changed in (or all of them), and where it is used.
RENAMED = [
    ("turn/interrupt", None, "server/link.py"),
    ("thread/settings/update", None, "server/thread_settings.py"),
    ("thread/backgroundTerminals/clean", None, "server/terminals.py"),
    ("thread/name/set", None, "_async/thread.py"),
    ("thread/turns/list", None, "_async/history.py"),
    ("thread/tokenUsage/updated", None, "server/feed.py"),
    ("item/agentMessage/delta", None, "server/router.py"),
    ("serverRequest/resolved", None, "server/router.py"),
    ("item/fileChange/requestApproval", None, "server/replies.py"),
    ("inputTokens", "TokenUsageBreakdown", "turns/usage.py"),
    ("modelContextWindow", "ThreadTokenUsage", "turns/usage.py"),
    ("willRetry", "ErrorNotification", "server/turn.py"),
    ("expectedTurnId", "TurnSteerParams", "server/turn.py"),
    ("nextCursor", "ThreadListResponse", "_async/link.py"),
    ("reasoningEffort", "ThreadResumeResponse", "server/settings.py"),
    ("sandboxPolicy", "ThreadSettingsUpdateParams", "server/settings.py"),
    ("dynamicTools", "ThreadStartParams", "_async/openings.py"),
    ("userAgent", "InitializeResponse", "rpc/peer.py"),
    ("commandExecution", "ThreadItem", "turns/transcript.py"),
    ("partial_answer", "MessagePhase", "turns/answer.py"),
    ("workspaceWrite", "SandboxPolicy", "turns/access.py"),
    ("flexUnavailable", "CodexErrorInfo", "wire/failures.py"),
    ("acceptForSession", "FileChangeApprovalDecision", "server/replies.py"),
    ("inProgress", "TurnStatus", "server/recovery.py"),
]
REMOVED = [
    ("delivery", "ThreadItem", "turns/answer.py"),
    ("excludeTurns", "ThreadResumeParams", "server/opening.py"),
    ("processId", "ThreadBackgroundTerminal", "server/terminals.py"),
]
FLAGS = [
    ("json", "_system/exec_plan.py"),
    ("ephemeral", "_system/exec_plan.py"),
    ("add-dir", "_inputs/exec_options.py"),
    ("with-access-token", "_async/cli.py"),
]

NEXT_RELEASE = """#!{python}
import json, pathlib, re, subprocess, sys

def changed(node, old, new):
    if isinstance(node, dict):
        pairs = ((new if key == old else key, value) for key, value in node.items())
        return {{key: changed(value, old, new) for key, value in pairs if key}}
    if isinstance(node, list):
        return [changed(item, old, new) for item in node if new or item != old]
    return new if node == old else node

done = subprocess.run([{codex!r}, *sys.argv[1:]], capture_output=True, text=True)
print(re.sub(r"--({flags})\\b", r"--\\1-v2", done.stdout), end="")
if "--out" in sys.argv:
    for path in pathlib.Path(sys.argv[sys.argv.index("--out") + 1]).glob("*.schemas.json"):
        bundle = json.loads(path.read_text())
        for old, inside, new in {changes!r}:
            if inside is None:
                bundle = changed(bundle, old, new)
            for table in (bundle["definitions"], bundle["definitions"].get("v2", {{}})):
                if inside in table:
                    table[inside] = changed(table[inside], old, new)
        path.write_text(json.dumps(bundle))
sys.exit(done.returncode)
"""


@pytest.mark.timeout(600)
def test_mypy_and_the_report_name_each_thing_that_a_bump_took_away(tmp_path, codex_bin):
    changes = [(old, inside, f"{old}V2") for old, inside, _ in RENAMED]
    changes += [(old, inside, None) for old, inside, _ in REMOVED]
    flags = "|".join(flag for flag, _ in FLAGS)
    codex = tmp_path / "codex"
    codex.write_text(
        NEXT_RELEASE.format(python=sys.executable, codex=codex_bin, changes=changes, flags=flags)
    )
    codex.chmod(0o755)
    checkout = Checkout(tmp_path)
    text = checkout.succeeds("-m", "generator", "sync", "--codex", codex)
    errors = checkout.python("-m", "mypy", "src/codexkit").stdout.splitlines()
    wanted = [(old, place) for old, _, place in RENAMED + REMOVED]
    wanted += [(flag.replace("-", "_"), place) for flag, place in FLAGS]
    missed = [
        (old, place)
        for old, place in wanted
        if not any(re.search(rf"{place}:\d+: error: .*['\"]{old}['\"]", line) for line in errors)
    ]
    assert missed == []
    entries = text.split("\n## ")[1].split("\n- ")
    unreported = [
        (old, place)
        for old, place in wanted
        if not any(
            re.search(
                rf"(?s)[`'.:(]({old}|{naming.snake(old)}|{naming.pascal(old)}).*{place}:", entry
            )
            for entry in entries
        )
    ]
    assert unreported == []


@pytest.mark.timeout(600)
def test_the_report_also_finds_what_mypy_cannot_and_leaves_out_namesakes():
    files = snapshot.read_tree(ROOT, snapshot.DIRECTORY)
    old = snapshot.read_protocol(ROOT, files)
    bundle = json.loads(files[snapshot.EXPERIMENTAL])
    v2 = bundle["definitions"]["v2"]
    usage = v2["TokenUsageBreakdown"]
    usage["properties"]["input_tokens"] = usage["properties"].pop("inputTokens")
    usage["required"] = [name.replace("inputT", "input_t") for name in usage["required"]]
    v2["TurnInterruptParams"]["required"].append("reason")
    v2["TurnSteerParams"]["properties"]["expectedTurnId"]["description"] = "Deprecated."
    v2["ThreadReadParams"]["properties"]["includeTurns"] |= {"type": "string"}
    del v2["Project"]["properties"]["id"]  # The runtime reads many an `id`, but not this one.
    v2["Project"]["required"].remove("id")
    new = snapshot.read_protocol(ROOT, files | {snapshot.EXPERIMENTAL: json.dumps(bundle).encode()})

    _, ours, breaking, *_ = report.report(ROOT, old, new).split("\n## ")
    found = {}
    for entry in ours.split("\n- ")[1:]:
        places = re.findall(r"`(\S+):(\d+)`", entry)
        lines = [(ROOT / file).read_text("utf-8").split("\n")[int(n) - 1] for file, n in places]
        found[entry.split("`")[1]] = "".join(lines)
    expected = {
        "types.TokenUsageBreakdown.input_tokens": '"inputTokens"',
        "types.TurnInterruptParams.reason": '"turn/interrupt"',
        "types.TurnSteerParams.expected_turn_id": '"expectedTurnId"',
        "types.ThreadReadParams.include_turns": '"includeTurns"',
    }
    assert found.keys() == expected.keys() and "types.Project.id" in breaking
    assert all(word in found[name] for name, word in expected.items())
