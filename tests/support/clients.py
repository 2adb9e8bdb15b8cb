"""Lets one blocking test drive the sync and the async clients."""

import asyncio
import inspect
import threading

import codexkit


class SyncApi:
    is_async = False

    def __init__(self, options):
        self.options = options

    def __enter__(self):
        return self

    def __exit__(self, *exc_info):
        pass

    def run(self, call, *arguments, **options):
        return call(*arguments, **options)

    def make(self, name, **options):
        return getattr(codexkit, name)(**{**self.options, **options})

    def Codex(self, **options):
        return self.make("Codex", **options)

    def CodexExec(self, **options):
        return self.make("CodexExec", **options)

    def CodexCli(self, **options):
        return self.make("CodexCli", **options)

    def connect(self, *arguments, **options):
        return codexkit.Codex.connect(*arguments, **options)


class AsyncApi(SyncApi):
    is_async = True

    def __enter__(self):
        self.loop = asyncio.new_event_loop()
        self.problems = []
        self.loop.set_exception_handler(lambda loop, context: self.problems.append(context))
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()
        return self

    def __exit__(self, *exc_info):
        async def leftovers():
            await self.loop.shutdown_asyncgens()
            await self.loop.shutdown_default_executor()
            tasks = asyncio.all_tasks() - {asyncio.current_task()}
            return tasks and (await asyncio.wait(tasks, timeout=5))[1]

        left = self.run(leftovers)
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()
        assert not left
        assert not self.problems

    def run(self, call, *arguments, **options):
        """Call something on the loop, await what it gives, and wrap the SDK's async objects."""

        async def on_loop():
            value = call(*arguments, **options)
            return await value if inspect.isawaitable(value) else value

        return self.wrap(asyncio.run_coroutine_threadsafe(on_loop(), self.loop).result())

    def wrap(self, value):
        is_ours = type(value).__name__.startswith("Async") or inspect.isasyncgen(value)
        return Blocking(self, value) if is_ours else value

    def make(self, name, **options):
        return self.run(getattr(codexkit, f"Async{name}"), **{**self.options, **options})

    def connect(self, *arguments, **options):
        return self.run(codexkit.AsyncCodex.connect, *arguments, **options)


class Blocking:
    def __init__(self, api, target):
        self._api, self._target = api, target

    def __getattr__(self, name):
        is_generator = inspect.isasyncgen(self._target)
        value = getattr(self._target, "aclose" if is_generator and name == "close" else name)
        if not callable(value):
            return self._api.wrap(value)
        return lambda *arguments, **options: self._api.run(value, *arguments, **options)

    def __enter__(self):
        return self._api.run(self._target.__aenter__)

    def __exit__(self, *exc_info):
        return self._api.run(self._target.__aexit__, *exc_info)

    def __iter__(self):
        return self

    def __next__(self):
        try:
            return self._api.run(self._target.__anext__)
        except StopAsyncIteration:
            raise StopIteration from None

    def __repr__(self):
        return repr(self._target)
