"""Tells from logcat and the system's dialogs that the app crashed or stopped responding."""

import re
from dataclasses import dataclass

from crawls.drivers.android.hierarchy import Hierarchy, View
from crawls.explore.faults import fault
from visionqa.engine.controls.words import generic
from visionqa.engine.findings import Defect

MOST_LINES = 14
LONGEST_LINE = 240
CRASHED, HUNG = "crashed", "stopped responding"
_ENTRY = re.compile(r"[\d-]+ [\d:.]+ +(?P<process>\d+) +\d+ [A-Z] (?P<tag>.*?) *: (?P<text>.*)")  # logcat's threadtime
_OPENINGS = (
    ("AndroidRuntime", re.compile(r"Process: ([\w.]+)"), CRASHED),
    ("DEBUG", re.compile(r"pid: .*>>> ([\w.]+)"), CRASHED),  # native code
    ("ActivityManager", re.compile(r"ANR in ([\w.]+)"), HUNG),
)
_SYSTEM_PART = re.compile(r"System UI|Process system|Launcher|Google Play|Appium Settings")


@dataclass(frozen=True)
class Stoppage:
    package: str
    what: str
    lines: tuple[str, ...] = ()

    def defect(self, place: str) -> Defect:
        """One exception from one method is one defect, whatever its message and whichever screen led to it."""
        thrown = [line.partition(":")[0] for line in self.lines[1:2] if self.lines[0].startswith("Process:")]
        frames = [line.partition("(")[0] for line in self.lines if line.startswith("at ")]
        own = [frame for frame in frames if self.package in frame] or frames
        cause = " ".join([self.what, *(thrown + own[:1] if own else [generic(place)])])
        quoted = [line[:LONGEST_LINE] for line in self.lines[:MOST_LINES]]
        quoted += [line[:LONGEST_LINE] for line in self.lines[MOST_LINES:] if line.startswith("Caused by")][-1:]
        return fault(cause, "\n".join([f"The app {self.what}. {'Its log:' if quoted else 'It left no log.'}", *quoted]))


def in_log(lines: list[str]) -> list[Stoppage]:
    """Of every app on the device."""
    entries = [entry for line in lines if (entry := _ENTRY.match(line))]
    found = []
    for index, entry in enumerate(entries):
        for tag, opening, what in _OPENINGS:
            if entry["tag"] == tag and (named := opening.match(entry["text"])):
                same = (e for e in entries[index:] if (e["tag"], e["process"]) == (tag, entry["process"]))
                found.append(Stoppage(named[1], what, tuple(filter(None, (e["text"].strip() for e in same)))))
    return found


def dialog_button(hierarchy: Hierarchy) -> View | None:
    """The gentlest way out of the system's "keeps stopping" or "isn't responding" dialog."""
    if hierarchy.package != "android":
        return None
    return hierarchy.find("aerr_wait") or hierarchy.find("aerr_close", "aerr_restart")


def in_dialog(hierarchy: Hierarchy, package: str) -> Stoppage | None:
    """For when the log is silent. The dialog names an app only by its label, and emulators often show System UI's."""
    button = dialog_button(hierarchy)
    if button is None or any(_SYSTEM_PART.search(view["text"]) for view in hierarchy.root.walk()):
        return None
    return Stoppage(package, HUNG if button.id == "aerr_wait" else CRASHED)
