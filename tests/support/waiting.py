import time
from concurrent.futures import ThreadPoolExecutor

import psutil

FOREVER = 600.0  # a pause that only an interrupt ends


def eventually(condition, what="the condition never held"):
    deadline = time.monotonic() + 20
    while not (value := condition()):
        assert time.monotonic() < deadline, what
        time.sleep(0.01)
    return value


def together(*calls):
    """Run the calls side by side, and give each one's result or exception."""
    with ThreadPoolExecutor(len(calls)) as pool:
        futures = [pool.submit(call) for call in calls]
    return [future.exception() or future.result() for future in futures]


def expire(api, holder):
    """Make every `timeout=FOREVER` of a client, or of a turn's client, run out now. A short timeout
    would race with whatever the test needs to have happened first."""
    shell = holder._shell

    def is_ours(when, now):
        return FOREVER / 2 < when - now <= FOREVER

    def on_loop():
        for timer in list(api.loop._scheduled):
            if not timer.cancelled() and is_ours(timer.when(), api.loop.time()):
                timer._run()

    def under_lock():
        for timer, when in list(shell._timers.items()):
            if is_ours(when, shell.now()):
                timer.action()

    api.run(on_loop) if api.is_async else shell.enter(under_lock)


class Sleeper:
    """A shell command that never ends, and can be found among all processes."""

    def __init__(self):
        self._seconds = f"600.{time.monotonic_ns()}"
        self.command = f"sleep {self._seconds}; true"

    def is_running(self):
        commands = (own.info["cmdline"] for own in psutil.process_iter(["cmdline"]))
        return ["sleep", self._seconds] in commands

    def wait_until_running(self):
        eventually(self.is_running, "the command never started")

    def wait_until_gone(self):
        eventually(lambda: not self.is_running(), "the command is still running")
