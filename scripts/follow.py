#!/usr/bin/env python3
"""Follows a page word for word, in the current folder.

It runs each `sh` block, and saves each `rust` block in the file that its first line names. Every
line of a `text` block must be among what the commands print. A warning of the compiler's fails.

Usage: follow.py PAGE
"""

import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

# Enough to build the library on a busy machine. It is there to end a match that never does.
TIMEOUT_SECONDS = 600


def read(page: str) -> tuple[str, list[str]]:
    script, expected = [], []
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```$", page, re.DOTALL | re.MULTILINE):
        if language == "sh":
            script.append(re.sub(r"&$", "& background+=($!)", block, flags=re.MULTILINE))
        elif language == "text":
            expected += block.splitlines()
        elif language == "rust" and (name := re.match(r"// (\S+\.rs)\n", block)):
            script.append(f"printf %s {shlex.quote(block)} > {shlex.quote(name[1])}")
        else:
            sys.exit(f"error: this block is no command, output or named file:\n{block}")
    if not expected:
        sys.exit("error: the page shows no output to check")
    # What was left in the background must end well too.
    return "\n".join([*script, 'for job in "${background[@]}"; do wait "$job"; done']), expected


def run(script: str) -> list[str]:
    shell = subprocess.Popen(
        ["bash", "-euc", f"trap 'test $? = 0 || kill 0' EXIT\n{script}"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )
    try:
        output, _ = shell.communicate(timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        os.killpg(shell.pid, signal.SIGKILL)
        output, _ = shell.communicate()
    print(output)
    if shell.returncode != 0:
        sys.exit("error: a command failed, or did not end")
    return output.splitlines()


def main() -> None:
    script, expected = read(Path(sys.argv[1]).read_text())
    printed = run(script)
    errors = [f"error: nothing printed {line!r}" for line in expected if line not in printed]
    errors += [f"error: {line}" for line in printed if line.startswith("warning:")]
    sys.exit("\n".join(errors) or None)


main()
