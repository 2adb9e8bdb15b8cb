"""Every request that works offline, on the real binary: each reply decodes with nothing unknown,
and encodes back to the same content."""

import sys
import threading

import pytest

from codexkit import InvalidRequestError, JsonRpcError
from codexkit.testing import pause, say, shell
from codexkit_protocol import decoder, to_wire
from codexkit_protocol.methods import NOTIFICATIONS, REQUESTS
from tests.support.data import MCP_SERVER
from tests.support.parity import unknowns
from tests.support.waiting import FOREVER, eventually

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")

NO_PARAMS = """
    server_diagnostics memory_status project_list thread_section_list thread_list
    thread_loaded_list skills_list hooks_list plugin_list plugin_installed plugin_reconcile
    marketplace_upgrade app_list app_installed thread_realtime_list_voices model_list
    model_provider_list model_provider_capabilities_read experimental_feature_list
    permission_profile_list remote_control_status_read collaboration_mode_list
    mock_experimental_method mcp_server_status_list config_mcp_server_reload
    windows_sandbox_readiness config_read config_requirements_read external_agent_config_detect
    external_agent_config_import_read_histories account_read account_session_list
    account_gateway_oauth_read account_gateway_oauth_cancel user_verification_status
    memory_reset account_logout
"""
THREAD_ONLY = """
    thread_resume thread_increment_elicitation thread_decrement_elicitation
    thread_goal_get thread_goal_clear thread_queue_list thread_attachment_list thread_memory_read
    thread_background_terminals_list thread_background_terminals_clean thread_turns_list
    thread_items_list thread_realtime_list
"""
TEXT = [{"type": "text", "text": "hello"}]


class Checker:
    """Calls a stub, and compares what it returns with the reply as it came."""

    def __init__(self, codex):
        self._codex, self.called, self.problems = codex, set(), []

    def __getattr__(self, stub):
        (method,) = (wire for wire, row in REQUESTS.items() if row.stub == stub)

        def call(*arguments, **params):
            try:
                reply = getattr(self._codex.rpc, stub)(*arguments, **params)
            except JsonRpcError as error:
                return self.problems.append(f"{method}: {error}")
            self.called.add(method)
            self.problems += [f"{method}{place}" for place in unknowns(reply)]
            assert to_wire(reply) == reply._source
            assert decoder(REQUESTS[method].response)(reply._source) == reply
            return reply

        return call


def threads(rpc, model):
    thread = {"thread_id": rpc.thread_start().thread.id}
    gate = threading.Event()
    model.script(shell("echo hi"), pause(gate) + say("done"), pause(FOREVER))
    turn_id = rpc.turn_start(input=TEXT, **thread).turn.id
    model.wait_for_requests(2)
    rpc.turn_steer(expected_turn_id=turn_id, input=TEXT, **thread)
    queued = rpc.thread_queue_add(
        client_user_message_id="1", input=TEXT, **thread
    ).queued_submission.id
    rpc.thread_queue_update(queued_submission_id=queued, input=TEXT, **thread)
    rpc.thread_queue_reorder(queued_submission_ids=[queued], **thread)
    rpc.thread_queue_delete(queued_submission_id=queued, **thread)
    gate.set()
    model.wait_for_requests(3)
    rpc.turn_interrupt(turn_id=turn_id, **thread)
    eventually(lambda: rpc.thread_read(**thread).thread.status.type == "idle")
    rpc.thread_goal_set(objective="goal", status="paused", **thread)
    for stub in THREAD_ONLY.split():
        getattr(rpc, stub)(**thread)
    fork = rpc.thread_fork(**thread).thread.id
    rpc.thread_revert(before_turn_id=turn_id, thread_id=fork)
    rpc.thread_delete(thread_id=fork)
    assert rpc.thread_timeline_list(**thread).data[0].turn_id == turn_id
    item = rpc.thread_read(include_turns=True, **thread).thread.turns[0].items[0]
    rpc.thread_items_read(turn_id=turn_id, item_ids=[item.id], **thread)
    rpc.thread_name_set(name="name", **thread)
    rpc.thread_settings_update(effort="low", **thread)
    rpc.thread_metadata_update(git_info={"branch": "main"}, **thread)
    rpc.thread_memory_mode_set(mode="disabled", **thread)
    rpc.thread_background_terminals_terminate(process_id="1", **thread)
    rpc.thread_search(search_term="hello")
    rpc.thread_search_stream(search_term="hello")
    rpc.thread_search_cancel(request_id=1)
    rpc.thread_search_stream_cancel(request_id=1)
    rpc.thread_search_occurrences(search_term="hello", **thread)
    attachment = {"attachment_type": "note", "identity_key": "k"}
    rpc.thread_attachment_add(payload={}, **attachment, **thread)
    rpc.thread_attachment_owner_list(**attachment)
    rpc.thread_attachment_remove(**attachment, **thread)
    section = {"section_id": rpc.thread_section_create(name="a").section.id}
    rpc.thread_section_update(name="b", **section)
    rpc.thread_section_move(**section, **thread)
    rpc.thread_section_delete(**section)
    rpc.mcp_server_resource_read(server="demo", uri="demo://note")
    rpc.mcp_server_tool_call(server="demo", tool="greet", **thread)
    message = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "x"}]}
    rpc.thread_inject_items(items=[message], **thread)
    for stub, params in (
        ("thread_compact_start", {}),
        ("thread_shell_command", {"command": "true"}),
        ("review_start", {"target": {"type": "uncommittedChanges"}}),
    ):
        getattr(rpc, stub)(thread_id=rpc.thread_start().thread.id, **params)
    for stub in ("unsubscribe", "archive", "unarchive", "delete"):
        getattr(rpc, f"thread_{stub}")(**thread)


def files_and_processes(rpc, folder):
    rpc.fs_create_directory(path=folder / "d")
    rpc.fs_write_file(path=folder / "d/a", data_base64="aGk=")
    rpc.fs_copy(source_path=folder / "d/a", destination_path=folder / "d/b")
    assert rpc.fs_read_file(path=folder / "d/b").data_base64 == "aGk="
    rpc.fs_watch(path=folder, watch_id="w")
    rpc.fuzzy_file_search(query="a", roots=[folder])
    rpc.fuzzy_file_search_session_start(roots=[folder], session_id="s")
    rpc.fuzzy_file_search_session_update(query="a", session_id="s")
    rpc.fuzzy_file_search_session_stop(session_id="s")
    for stub in ("get_metadata", "read_directory", "remove"):
        getattr(rpc, f"fs_{stub}")(path=folder / "d")
    rpc.fs_unwatch(watch_id="w")
    assert rpc.command_exec(command=["echo", "hi"]).stdout == "hi\n"
    rpc.process_spawn(command=["cat"], cwd=folder, process_handle="p", tty=True)
    rpc.process_write_stdin(process_handle="p", delta_base64="aGk=")
    rpc.process_resize_pty(process_handle="p", size={"rows": 10, "cols": 10})
    rpc.process_kill(process_handle="p")


def settings(rpc, folder):
    roots = [{"path": folder}]
    project = {
        "project_id": rpc.project_create(idempotency_key="1", name="p", roots=roots).project.id
    }
    rpc.project_import(idempotency_key="2", name="q", roots=roots)
    rpc.project_update(name="r", **project)
    for stub in ("read", "move", "delete"):
        getattr(rpc, f"project_{stub}")(**project)
    edit = {"keyPath": "model", "mergeStrategy": "replace", "value": "m"}
    rpc.config_value_write(key_path="model", merge_strategy="replace", value="m")
    rpc.config_batch_write(edits=[edit])
    rpc.skills_extra_roots_set(extra_roots=[folder])
    rpc.skills_config_write(name="x", enabled=False)
    rpc.experimental_feature_enablement_set(enablement={})
    rpc.external_agent_config_import(migration_items=[])
    rpc.environment_info(environment_id="local")
    rpc.environment_status(environment_id="local")
    rpc.app_read(app_ids=[])
    rpc.account_login_start({"type": "apiKey", "apiKey": "sk-test"})
    rpc.account_login_cancel(login_id="01990000-0000-7000-8000-000000000000")


def test_every_offline_request(api, model, tmp_path):
    model.default = "ok"
    config = {"mcp_servers.demo": MCP_SERVER}
    with api.Codex(config=config, env={"HOME": tmp_path}) as codex:
        rpc, events = Checker(codex), codex.notifications()
        with pytest.raises(InvalidRequestError, match="initialized"):
            codex.rpc.initialize(client_info={"name": "again", "version": "1"})
        threads(rpc, model)
        files_and_processes(rpc, model.workspace)
        settings(rpc, model.workspace)
        for stub in NO_PARAMS.split():
            getattr(rpc, stub)()
    seen = list(events)
    print(len(rpc.called), "requests;", len({event.method for event in seen}), "notifications")
    assert "\n".join(sorted({*rpc.problems, *unknowns([codex.metadata, *seen])})) == ""
    assert len(rpc.called) >= 100
    assert {event.method for event in seen} <= NOTIFICATIONS.keys()
