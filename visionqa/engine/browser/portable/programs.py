"""Starts a browser's program so that all of it ends when we do."""

import asyncio
import os
import shutil
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import psutil

from visionqa.engine.browser.portable.driver import Missing

MOST_LINE_BYTES = 1 << 29  # a screenshot comes as one line


class Program:
    def __init__(self, process: Process) -> None:
        self.process, self.last_words, self.has_ended = process, "it ended at once", False

    async def complaint(self) -> bytes:
        """Its next line on standard error."""
        line = await self.process.stderr.readline() if self.process.stderr else b""
        self.last_words, self.has_ended = line.decode(errors="replace").strip()[:300] or self.last_words, not line
        return line

    async def ignore_complaints(self) -> None:
        while not self.has_ended:
            await self.complaint()

    async def lines(self) -> AsyncIterator[str]:
        while self.process.stdout and (line := await self.process.stdout.readline()).endswith(b"\n"):
            yield line.decode(errors="replace")

    def say(self, line: str) -> None:
        if self.process.stdin and not self.process.stdin.is_closing():
            self.process.stdin.write(f"{line}\n".encode())


@asynccontextmanager
async def running(command: list[str], settings: dict[str, str], *, talks: bool = False) -> AsyncIterator[Program]:
    if not shutil.which(command[0]):
        raise Missing(f"there is no program at {command[0]}")
    tied = ["setpriv", "--pdeathsig", "TERM"] if shutil.which("setpriv") else []  # for when we are killed
    line = PIPE if talks else DEVNULL
    process = await asyncio.create_subprocess_exec(
        *tied,
        *command,
        stdin=line,
        stdout=line,
        stderr=PIPE,
        env=os.environ | settings,
        limit=MOST_LINE_BYTES,
        start_new_session=True,  # Ctrl+C is for us to handle
    )
    try:
        yield Program(process)
    finally:
        with suppress(psutil.Error):
            root = psutil.Process(process.pid)
            for one in [root, *root.children(recursive=True)]:
                with suppress(psutil.Error):
                    one.kill()
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), 1)
