"""What the checks against a real server share."""

import argparse
import contextlib
import json
import os
import pathlib
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

ROOT = pathlib.Path(__file__).resolve().parent.parent


def parser(description: str | None, seconds: float) -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(description=description)
    flags.add_argument("--seconds", type=float, default=seconds)
    flags.add_argument("--fairshot", help="the program, in place of a new release build")
    return flags


def program(given: str | None) -> str:
    if given:
        return os.path.abspath(given)
    subprocess.run(["cargo", "build", "--release", "-p", "fairshot-cli"], cwd=ROOT, check=True)
    return str(ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release/fairshot")


def output(command: Sequence[str]) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


@contextlib.contextmanager
def running(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[str]]:
    """A process that is stopped however the block ends."""
    process = subprocess.Popen(command, text=True, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


@contextlib.contextmanager
def serving(command: Sequence[str]) -> Iterator[tuple[subprocess.Popen[str], dict[str, str]]]:
    """A server that is listening, and the addresses that it has logged, by message."""
    with running([*command, "--log", "json"], stderr=subprocess.PIPE) as server:
        log = server.stderr
        assert log is not None
        addresses: dict[str, str] = {}
        while "listening" not in addresses:
            line = log.readline()
            if not line.startswith("{"):
                sys.exit(f"the server did not start: {line}")
            entry = json.loads(line)
            addresses[entry["message"]] = entry.get("address")

        def pass_on_trouble() -> None:
            sys.stderr.writelines(line for line in log if '"level":"INFO"' not in line)

        threading.Thread(target=pass_on_trouble, daemon=True).start()
        yield server, addresses
    if server.returncode != 0:
        sys.exit(f"the server ended with status {server.returncode}")


def conclude(checks: dict[str, bool]) -> NoReturn:
    for claim, holds in checks.items():
        print("ok    " if holds else "FAILED", claim)
    sys.exit(0 if all(checks.values()) else 1)
