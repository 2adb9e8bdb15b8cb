"""Clients that are cancelled, forked, closed from elsewhere or never closed."""

import asyncio
import contextlib
import signal
import subprocess
import sys
import textwrap

import psutil
import pytest

from codexkit import AsyncCodex, AsyncCodexCli, CodexError, TransportClosedError
from codexkit.testing import call, pause, shell, stream
from codexkit_protocol import cli
from tests.support.waiting import FOREVER, Sleeper, eventually, together

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX processes")


@pytest.fixture
def program(model):
    """Starts a Python program with `options` for the model, in which any warning is an error."""

    def start(source):
        options = {name: str(path) for name, path in model.options.items()}
        head = f"import asyncio, os, sys, codexkit\noptions = {options!r}\n"
        argv = [sys.executable, "-W", "error::ResourceWarning", "-c"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen([*argv, head + textwrap.dedent(source)], text=True, **pipes)

    return start


def test_closing_from_another_thread_ends_every_wait(api, route, model):
    model.default = pause(FOREVER)
    client = api.make(route).__enter__()

    def close():
        model.wait_for_requests(1)
        return together(client.close, client.close)

    error, closes = together(lambda: client.run("go"), close)
    assert (type(error), closes) == (TransportClosedError, [None, None])
    with pytest.raises(TransportClosedError, match="closed"):
        client.run("go")


def test_a_stream_dropped_half_read_harms_nothing(codex, model):
    model.script(stream(["x"] * 500), "next")
    thread = codex.thread_start()
    next(thread.turn("go").stream())
    assert thread.run("go").final_response == "next"


def test_a_client_that_is_dropped_ends_its_child(api):
    api.Codex().thread_start()
    eventually(lambda: not psutil.Process().children())


def test_cancellation_at_any_moment_of_start_up_or_close_leaves_nothing(model):
    async def use():
        async with AsyncCodex(**model.options) as codex:
            await codex.thread_start()

    async def main():
        for delay in (0, 0.001, 0.01, 0.03, 0.05, 0.07, 0.09, 0.12):
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(use(), delay)
        async with AsyncCodexCli(**model.options) as tool:
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(tool.run(cli.Sandbox(command=["sleep", "600"])), 0.1)
        await asyncio.to_thread(eventually, lambda: not psutil.Process().children())
        assert asyncio.all_tasks() == {asyncio.current_task()}

    asyncio.run(main())


def test_an_async_client_in_a_second_loop_is_a_clear_error(model):
    codex = AsyncCodex(**model.options)
    asyncio.run(codex.thread_start())
    with pytest.raises(CodexError, match="event loop"):
        asyncio.run(codex.thread_start())
    asyncio.run(codex.close())


@pytest.mark.parametrize("route", ["Codex", "CodexExec", "AsyncCodex", "AsyncCodexExec"])
def test_with_no_close_at_all_the_interpreter_exits_quietly(program, model, route):
    sleeper = Sleeper()
    model.script(shell(sleeper.command, wait=30))
    child = program(f"""
        async def done(value):
            return await value if hasattr(value, "__await__") else value
        async def main():
            global client
            client = codexkit.{route}(**options)
            thread = await done(client.thread_start(sandbox="danger-full-access"))
            await done(thread.turn("go"))
            await done(thread.turn("queued"))
            await asyncio.to_thread(input)
        asyncio.run(main())
        """)
    with child:
        sleeper.wait_until_running()
        descendants = psutil.Process(child.pid).children()
        assert (child.communicate("\n"), child.returncode) == (("", ""), 0)
    sleeper.wait_until_gone()
    assert not any(process.is_running() for process in descendants)
    homes = [own.info["environ"] or {} for own in psutil.process_iter(["environ"])]
    assert str(model.codex_home) not in [env.get("CODEX_HOME") for env in homes]
    assert len(model.requests) == 1


@pytest.mark.parametrize("stalls_in", ["pass", "Server()"], ids=["start-up", "close"])
def test_ctrl_c_during_start_up_or_close_is_quiet(program, script, tmp_path, stalls_in):
    stalled = tmp_path / "stalled"
    binary = script(f"{stalls_in}\nopen({str(stalled)!r}, 'w').close(); time.sleep(600)")
    child = program(f"""
        try:
            codexkit.Codex(codex_bin={str(binary)!r}).close()
        except KeyboardInterrupt:
            print("interrupted")
        """)
    with child:
        eventually(stalled.exists)
        (server,) = psutil.Process(child.pid).children()
        child.send_signal(signal.SIGINT)
        assert child.communicate() == ("interrupted\n", "")
    assert not server.is_running()


@pytest.mark.parametrize("route", ["Codex", "AsyncCodex", "CodexExec"])
def test_after_a_fork_the_child_gets_an_error_and_the_parent_goes_on(program, model, route):
    model.script("for the parent")
    child = program(f"""
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        async def done(value):
            return await value if hasattr(value, "__await__") else value
        async def main():
            client = await done(codexkit.{route}(**options))
            if not os.fork():
                try:
                    await done(client.run("go"))
                except codexkit.CodexError as error:
                    print(error, flush=True)
                await done(client.close())
                __import__("atexit")._run_exitfuncs()
                os._exit(0)
            os.wait()
            print((await done(client.run("go"))).final_response)
            await done(client.close())
        asyncio.run(main())
        """)
    with child:
        out, err = child.communicate()
    assert ("before a fork" in out, out.splitlines()[-1], err) == (True, "for the parent", "")


def test_ctrl_c_at_any_instruction_of_run_leaves_the_thread_usable(program, script, model, route):
    fake = script("""
        class Quick(Server):
            def turn_start(self):
                IDS["turnId"] = turn = str(self.request["id"])
                self.reply({"turn": {"id": turn}})
                item = {"type": "agentMessage", "id": "m", "text": "ok"}
                self.notify("item/completed", item=item)
                self.notify("turn/completed", turn={"id": turn, "status": "completed"})
        Quick()
        """)
    model.default = "ok"
    child = program(f"""
        import itertools
        is_exec = {route == "CodexExec"}
        client = codexkit.{route}(**options, codex_bin=None if is_exec else {str(fake)!r})
        thread = client.thread_start()
        thread.run("loads everything")

        def trace(frame, event, argument):
            global left
            frame.f_trace_opcodes = True
            left -= event == "opcode"
            if left == 0:
                left = -1
                raise KeyboardInterrupt
            return trace

        # An exec turn takes a real child, so there only some instructions are tried.
        for count in itertools.count(1, 150 if is_exec else 1):
            left = count
            try:
                sys.settrace(trace)
                thread.run("go")
            except KeyboardInterrupt:
                pass
            finally:
                sys.settrace(None)
            assert thread.run("again", timeout=20).final_response == "ok", count
            if left > 0:
                break
        print(count > 500)
        client.close()
        """)
    with child:
        out, err = child.communicate()
    assert (out, child.returncode) == ("True\n", 0), err


@pytest.mark.parametrize("route", ["Codex", "CodexExec", "remote"])
def test_the_sync_client_works_under_gevent(model, server, route):
    source = """
        from gevent import monkey
        monkey.patch_all()
        import sys, gevent, codexkit
        route, home, url, token = sys.argv[1:]
        def double(n: int):
            return 2 * n
        if route == "remote":
            client = codexkit.Codex.connect(url, token)
        else:
            client = getattr(codexkit, route)(codex_home=home)
        with client:
            options = {} if route == "CodexExec" else {"tools": [double]}
            hanging = client.thread_start().turn("hang")
            jobs = [gevent.spawn(client.run, "x" * size, **options) for size in (1, 200_000)]
            print(*(job.get().final_response for job in jobs))
            hanging.interrupt()
            print(hanging.result().status)
    """

    def answer(request):
        if request.prompt == "hang":
            return pause(FOREVER)
        if "double" not in request.tools:
            return str(2 * len(request.prompt))
        return "".join(request.tool_outputs) or call("double", {"n": len(request.prompt)})

    model.default = answer
    argv = [sys.executable, "-c", textwrap.dedent(source), route, model.codex_home]
    done = subprocess.run(
        [*argv, server.url, server.token], cwd=model.workspace, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("2 400000\ninterrupted\n", "")


@pytest.mark.parametrize("route", ["AsyncCodex", "AsyncCodexExec", "AsyncCodexCli"])
def test_under_trio_the_async_client_says_that_it_needs_asyncio(program, route):
    child = program(f"""
        import trio
        async def main():
            try:
                async with codexkit.{route}(**options) as client:
                    await (client.version() if {"Cli" in route} else client.run("go"))
            except codexkit.CodexError as error:
                print(error)
        trio.run(main)
        """)
    with child:
        out, err = child.communicate()
    assert ("needs asyncio" in out, err) == (True, "")


def test_a_message_that_memory_cannot_hold_fails_its_turn(program, script):
    if sys.platform != "linux":
        pytest.skip("needs a limit on the address space")
    fake = script("""
        class Huge(Server):
            def turn(self):
                self.answer("x" * 60_000_000)
        Huge()
        """)
    child = program(f"""
        import psutil, resource
        with codexkit.Codex(codex_bin={str(fake)!r}) as codex:
            thread = codex.thread_start()
            room = psutil.Process().memory_info().vms + 300_000_000
            resource.setrlimit(resource.RLIMIT_AS, (room, -1))
            try:
                print(len(thread.run("go").final_response))
            except codexkit.ProtocolError as error:
                print(error)
        """)
    with child:
        assert "not enough memory" in child.communicate()[0]
