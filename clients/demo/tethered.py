"""`python -m clients.demo.tethered FOLDER ARGUMENT...` is `gamenet ARGUMENT...` in a process that cannot be orphaned.

Its standard input is a pipe from the demo, which ends when the demo does, even by SIGKILL. It then removes the demo's
temporary FOLDER, since nobody else is left to.
"""

import ctypes
import os
import shutil
import signal
import sys
from threading import Thread

PR_SET_PDEATHSIG = 1


def main() -> None:
    if sys.platform == "linux":
        # A frozen process reads nothing. Elsewhere it is woken for being in a process group that has been orphaned.
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGCONT)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    Thread(target=_end_with_the_demo, args=(sys.argv.pop(1),), daemon=True).start()
    from clients import cli

    cli.main()


def _end_with_the_demo(folder: str) -> None:
    os.read(0, 1)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main()
