"""List the newest threads, or with an id print one. It locks nothing."""

import itertools
import sys

from codexkit import Codex
from codexkit_protocol import types

with Codex() as codex:
    if len(sys.argv) == 1:
        for thread in itertools.islice(codex.thread_list(), 20):
            print(thread.id, thread.name or thread.preview[:60])
    else:
        for item in (item for turn in codex.thread_turns(sys.argv[1]) for item in turn.items):
            match item:
                case types.UserMessageThreadItem(content=parts):
                    print(">", *(p.text for p in parts if isinstance(p, types.TextUserInput)))
                case types.AgentMessageThreadItem(text=text):
                    print(text)
