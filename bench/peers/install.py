"""Finds the peers, installing those that a registry has into the ignored folder."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from bench.processes import OUT, Failed

PACKAGES = OUT / ".peers"
"""Hidden, so that mypy does not take what is in it for ours."""
PYSYNCOBJ = ("pysyncobj==0.3.17",)
BOARDGAME = ("boardgame.io@0.50.2",)
COLYSEUS = (
    "@colyseus/core@0.16.26",
    "@colyseus/ws-transport@0.16.5",
    "@colyseus/schema@3.0.76",
    "colyseus.js@0.16.22",
)


def program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise Failed(f"{name} is not on PATH")


def from_pip(name: str, packages: Sequence[str]) -> Path:
    """The folder to put on PYTHONPATH."""
    folder = PACKAGES / name
    _install(folder, packages, (sys.executable, "-m", "pip", "install", f"--target={folder}"))
    return folder


def from_npm(name: str, packages: Sequence[str]) -> Path:
    """The folder to put on NODE_PATH. No package's install script is run."""
    folder = PACKAGES / name
    quietly = ("--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock", "--no-update-notifier")
    # Without peer dependencies, which would bring Colyseus a monitoring agent.
    _install(folder, packages, (program("npm"), "install", f"--prefix={folder}", "--legacy-peer-deps", *quietly))
    return folder / "node_modules"


def _install(folder: Path, packages: Sequence[str], command: Sequence[str]) -> None:
    receipt, wanted = folder / "installed.txt", os.linesep.join(packages)
    if receipt.exists() and receipt.read_text() == wanted:
        return
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    done = subprocess.run([*command, *packages], capture_output=True, text=True, timeout=600, check=False)
    if done.returncode:
        raise Failed(f"cannot install {' '.join(packages)}: {' '.join(done.stderr.split())[:200]}")
    receipt.write_text(wanted)
