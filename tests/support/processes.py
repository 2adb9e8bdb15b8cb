import contextlib

import psutil


def kill_server(parent=None):
    """Kill the app-server that is a child of this process, or of `parent`. Says if it did."""
    for child in psutil.Process(parent).children():
        with contextlib.suppress(psutil.Error):
            if "app-server" in child.cmdline():
                child.kill()
                return True
    return False
