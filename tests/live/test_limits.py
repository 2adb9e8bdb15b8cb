import pytest

from codexkit import ValidationError, retry_on_overload


@pytest.mark.parametrize("bad", ["10", -1, float("nan"), True])
def test_every_limit_is_checked_when_it_is_given(api, local, model, tmp_path, bad):
    url, thread = f"unix://{tmp_path}/none", local.thread_start()
    shared = ["request_timeout", "max_message_size", "max_sessions"]
    calls = [
        (api.Codex, [], shared),
        (api.connect, [url], [*shared, "connect_timeout", "keepalive", "reconnect_timeout"]),
        (api.CodexExec, [], ["max_message_size"]),
        (local.run, ["go"], ["timeout"]),
        (local.map, [["go"]], ["timeout", "concurrency"]),
        (local.request, ["thread/loaded/list", {}], ["timeout"]),
        (local.notifications().get, [], ["timeout"]),
        (thread.turn, ["go"], ["timeout"]),
        (thread.review, [], ["timeout"]),
        (thread.compact, [], ["timeout"]),
        (api.CodexCli().doctor, [], ["timeout"]),
        (retry_on_overload, [list], ["max_attempts", "initial_delay_s", "max_delay_s"]),
    ]
    for function, arguments, names in calls:
        for name in names:
            with pytest.raises(ValidationError, match=name):
                function(*arguments, **{name: bad})
    with pytest.raises(ValidationError, match="timeout"):
        local.rpc.thread_loaded_list(request_timeout=bad)
    assert model.requests == []
