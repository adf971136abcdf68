"""What a check is and what it yields. `registry.py` finds each file of this folder that has one."""

import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from visionqa.engine.findings import DefectType
from visionqa.engine.geometry import Box
from visionqa.engine.measure.artifacts import Artifact, ControlView
from visionqa.engine.measure.conduct import Attempt
from visionqa.engine.measure.scene import Cause, Scene
from visionqa.engine.measure.snapshot import Node


@dataclass
class Fault:
    node: Node | None
    description: str  # names the element, and quotes the measured and the required value
    fix: str  # what must become true. Only a repair that a full check has confirmed may name code to write
    cause: Cause | None = None  # faults of one type and cause become one defect
    box: Box | None = None  # the node's own by default
    selector: str = ""  # where no element can be named
    element: str = ""  # a lasting name, where there is no selector either
    weight: float = 0  # the heaviest fault speaks for its cause
    other: Node | None = None  # the second party: what it lies under, is cut off by, or no longer lines up with
    everywhere: bool = False  # only a defect if every viewport has it
    among: Callable[[Scene], bool] | None = None  # the views that `everywhere` speaks of, if not all
    breaks: bool = False  # the code did not work, so there is nothing to judge
    type: DefectType | None = None  # the first of its check's by default
    attempt: Attempt | None = None  # the gesture that shows it, where that is made from this scene


@dataclass
class Remark:
    """A review note: measured, but it takes judgement."""

    kind: str
    node: Node | None
    description: str
    selector: str = ""
    weight: float = 0  # heavier notes are listed first
    everywhere: bool = False
    element: str = ""  # tells apart those with one selector
    is_advice: bool = False  # a tip, which holds up no PASS and does not go to the judge


Findings = Iterator[Fault | Remark]
Finder = Callable[[Scene], Findings]


@dataclass(frozen=True, eq=False)
class Check:
    name: str
    summary: str
    find: Finder
    types: tuple[DefectType, ...]  # none if it only writes review notes
    order: int  # defects are listed in it, and of checks that find one cause the first speaks for all
    needs: Collection[type[Artifact]]  # it runs only on scenes that carry them all
    symptom_of: Collection[str] = ()  # checks whose faults, with its cause or on an element around, silence its own
    last_resort: bool = False  # its faults are left out if a check that `explains_no_change` has one in any scene
    explains_no_change: bool = False
    measures_goal: bool = False  # any finding of it leaves the goal unconfirmed
    compares_peers: bool = False  # a gesture sets one of them apart, so after one it judges only what came into view
    conceals: bool = False  # where it has a fault, the other checks cannot see

    def applies_to(self, scene: Scene) -> bool:
        return all(scene.get(kind) for kind in self.needs)

    def type_of(self, fault: Fault) -> DefectType:
        return fault.type or self.types[0]


def check(
    *types: DefectType,
    order: int,
    needs: Collection[type[Artifact]] = (ControlView,),
    symptom_of: Collection[str] = (),
    **roles: bool,
) -> Callable[[Finder], Check]:
    """Makes a file's `find` its record. The file's name and docstring are the check's name and summary."""

    def record(find: Finder) -> Check:
        name, summary = find.__module__.rpartition(".")[2], sys.modules[find.__module__].__doc__ or ""
        return Check(name, summary, find, types, order, needs, symptom_of, **roles)

    return record
