"""Loads a page as the control was loaded, with the variation, and captures it at each checkpoint."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, field

from visionqa.engine.browser.interface import Ability
from visionqa.engine.browser.network import Stop
from visionqa.engine.browser.replay import Replay
from visionqa.engine.capture import live_tests
from visionqa.engine.capture.control import Baseline, Checkpoint, Load
from visionqa.engine.capture.control_arm import WATCH_MS, get_ready
from visionqa.engine.capture.delivery import Delivery, EarlyInjection, SettledInjection
from visionqa.engine.capture.filmstrip import Filmstrip
from visionqa.engine.capture.frames import add_frames
from visionqa.engine.capture.journey import StepFailed, walk
from visionqa.engine.capture.same_page import on_same_page, request_name
from visionqa.engine.capture.step_guard import StepGuard
from visionqa.engine.capture.taking import add_backdrop, add_clicks, add_covers, capture
from visionqa.engine.capture.visit import FIRST_MS, Visit
from visionqa.engine.errors import Crashed, Hung, Navigated
from visionqa.engine.limits import MOST_CLAIMED_ELEMENTS
from visionqa.engine.measure.artifacts import (
    Afterlife,
    Applied,
    Artifact,
    Claims,
    ControlView,
    FailedStep,
    FirstView,
    Journey,
    Network,
    OwnStop,
    Run,
    Survey,
    Survivor,
)
from visionqa.engine.measure.legibility import words_to_test
from visionqa.engine.measure.noise import Signatures, read_signatures
from visionqa.engine.measure.scene import Scene
from visionqa.engine.observed import Exchange, PageError, shape
from visionqa.engine.page.probe import Json
from visionqa.engine.steps import Step
from visionqa.engine.trial import Frame, Treatment


class VariationKills(Exception):
    """The page works in the control, and with the variation hangs or crashes, as `__cause__` says."""


async def let_it_run(visit: Visit, load: Load, delivery: Delivery) -> None:
    await visit.wind(max(load.ready_ms + WATCH_MS, visit.clock_ms + FIRST_MS))
    if delivery.code.js:
        await visit.probe.run_own_timeouts()
        await visit.calm()


def claims_to_measure(treatment: Treatment) -> list[Json]:
    return [
        claim.model_dump() | {"selector": claim.query, "most": MOST_CLAIMED_ELEMENTS + 1} for claim in treatment.expect
    ]


async def spare_for(baseline: Baseline, delivery: Delivery) -> Visit | None:
    """What comes before the page needs a load that begins with it."""
    return None if delivery.before_the_page else await baseline.spares.take()


async def capture_scenes(
    baseline: Baseline, delivery: Delivery, *, afterlife: bool, keeps_page: bool = False
) -> list[Scene]:
    """One for each checkpoint that was reached, and then those of the variation's own steps.

    With `keeps_page`, a page that is still as it loaded is left in `delivery.measured`.
    """
    scenes = await _capture(baseline, delivery, afterlife, keeps_page)
    if (vanished := scenes[0][Afterlife].vanished_at_ms) is not None:
        # The code takes its own elements away again, as a toast does. They are checked while they show.
        delivery.hold_from_ms = vanished
        await delivery.measured.close()
        scenes = await _capture(baseline, delivery, afterlife, keeps_page)
        scenes[0][Afterlife].vanished_at_ms = vanished
    return scenes


async def _capture(baseline: Baseline, delivery: Delivery, afterlife: bool, keeps_page: bool) -> list[Scene]:
    load = baseline.load
    arms: list[Arm] = []

    async def work(visit: Visit) -> list[Scene]:
        arms.append(Arm(visit, baseline, delivery))
        try:
            return await arms[-1].capture(afterlife)
        except Hung as error:
            if arms[-1].has_variation:
                raise VariationKills from error
            raise

    async def keep(visit: Visit) -> None:
        if keeps_page and arms[-1].is_as_loaded:
            arms[-1].guard.lift()
            await delivery.measured.keep(visit)

    course, spare = delivery.course(load.course), await spare_for(baseline, delivery)
    try:
        return await on_same_page(delivery.site, course, load.stalled, load.outcomes, work, loaded=spare, keep=keep)
    except Crashed as error:
        if all(arm.has_variation for arm in arms):
            raise VariationKills from error
        raise


@dataclass
class _Document:
    """What holds for all checkpoints of one document."""

    number: int = 0  # of its first view
    by_identity: bool = True
    navigated_to: str = ""
    layout_shift: float = 0
    filmstrip: list[Frame] = field(default_factory=list)
    claimed_before: list[list[int]] = field(default_factory=list)


class Arm:
    def __init__(self, visit: Visit, baseline: Baseline, delivery: Delivery) -> None:
        self.visit, self.baseline, self.load, self.delivery = visit, baseline, baseline.load, delivery
        self.site, self.treatment = delivery.site, delivery.treatment
        self.scenes: list[Scene] = []
        self.known_errors, self.known_requests = set(self.load.errors), set(self.load.requested)
        self.errors_told = 0
        self.guard = StepGuard(visit, self.load.walked)
        self.plain: list[Signatures] = []  # of this load, before the variation
        self.document = _Document()
        self.is_as_loaded = False  # it has been measured, and is still as a new load would be

    @property
    def has_variation(self) -> bool:
        return bool(self.plain) or self.delivery.before_the_page

    async def capture(self, afterlife: bool) -> list[Scene]:
        await self._first_view()
        await self._steps()
        if afterlife and isinstance(self.delivery, SettledInjection) and not self.document.navigated_to:
            with suppress(Hung, Navigated):
                await self._try_afterlife(self.delivery, self.scenes[-1][Afterlife])
        return self.scenes

    async def measure_again(self, delivery: Delivery) -> Scene:
        """For a page with no steps, which has been given other CSS since it was captured."""
        self.delivery, self.treatment, self.scenes, self.errors_told = delivery, delivery.treatment, [], 0
        await self._measure("")
        await self._steps()
        return self.scenes[0]

    async def _first_view(self) -> None:
        visit, load = self.visit, self.load
        is_filmed = isinstance(self.delivery, EarlyInjection) and Ability.FILM not in visit.tab.page.lacks
        film = Filmstrip(visit) if is_filmed else None
        if not visit.has_opened:
            visit.tab.interceptor.replay = None if self.treatment.is_preview else Replay(load.recording)
            await self.delivery.prepare(visit)
            await visit.start(film.start if film else None)
            await get_ready(visit, load)
        await self._deliver()
        try:
            await let_it_run(visit, load, self.delivery)
            if film:
                self.document.layout_shift = max(0, await visit.probe.painted() - load.layout_shift)
                self.document.filmstrip = await film.stop()
            await visit.tidy()
        except Navigated:
            await visit.through_redirects(visit.arrive)
            await visit.wind(load.ready_ms + WATCH_MS)
            await visit.tidy()
            self.document.navigated_to, self.document.by_identity = visit.tab.page.url, False
        await self._measure("")
        if self.treatment.is_preview:
            given = await live_tests.Enrolment.of(visit)
            self.scenes[0].after.doubts = live_tests.compare(load.enrolment, load.course, given, visit.course)

    async def _steps(self) -> None:
        walked, own = self.guard.walked, self.treatment.steps
        journey = Journey(walks=(self.load.walked, walked))
        try:
            await walk(self.guard, self._deliver, self._measure, is_gone=self._is_gone)
            self.delivery.skipped_steps = set(walked.skipped)
            did_less = any(step.action == "click" for step in walked.skipped.values())
            if self.load.walked.ended_at == walked.ended_at and not did_less:
                journey.events = self.load.events, await self.visit.events()
            if own and not walked.ended_at:
                self.visit.tab.interceptor.replay = None  # the control's answers are from before these steps
                await walk(self.guard, self._deliver, self._measure, is_gone=self._is_gone, own=own)
        except StepFailed as failure:
            journey.failed_step = FailedStep(
                number=failure.number,
                step=failure.step,
                reason=failure.reason,
                missing=failure.missing,
                is_own=bool(walked.own_from),
            )
            self.scenes[-1][Run].errors += self._new_errors()
        self.scenes[-1].add(journey)
        runs = [scene[Run] for scene in self.scenes]
        unharmed = {run.document for run in runs} - {run.document for run in runs if run.errors}
        for run in runs:
            run.ran_elsewhere = bool(unharmed)

    async def _is_gone(self, number: int, step: Step) -> bool:
        walked, viewport = self.guard.walked, self.load.course.viewport
        if walked.has_skipped_own:  # what that step would have brought out is not there either
            return True
        excusing = [
            (claim.selector, keys)
            for claim, keys in zip(self.treatment.expect, self.scenes[-1][Claims].claimed_before, strict=True)
            if claim.selector and claim.excuses_absence(viewport) and (claim.says_gone or walked.own_from)
        ]
        met = self.load.walked.met.get(number, [])
        for selector, keys in excusing:
            if re.match(rf"{re.escape(selector)}(?![\w-]|\s*[+~,])", step.target) or any(
                one.key in keys for one in met
            ):
                return True
        selectors, chain = [selector for selector, _ in excusing], [one.model_dump() for one in met]
        return bool(selectors) and await self.visit.probe.is_within_claimed(selectors, step.target, chain)

    async def _deliver(self) -> None:
        visit, claims = self.visit, [claim.query for claim in self.treatment.expect]
        self.document = _Document(number=len(self.scenes), by_identity=not self.delivery.before_the_page)
        await self.delivery.check_selectors(visit)
        if not self.delivery.before_the_page:
            self.plain = [read_signatures(await visit.probe.tag())]
            self.document.claimed_before = await visit.probe.claimed_keys(claims)
            if not self.scenes:
                self.known_errors |= {error.shape for error in visit.errors}
                self.known_requests |= {shape(exchange.url) for exchange in visit.traffic.exchanges}
        visit.renew_patience()
        await self.delivery.deliver(visit)

    def _is_news(self, exchange: Exchange) -> bool:
        fails_anew = bool(exchange.failure) and self.load.outcomes.get(request_name(exchange)) == ""
        return shape(exchange.url) not in self.known_requests or (fails_anew and exchange.method != "GET")

    def _new_errors(self) -> list[PageError]:
        fresh, self.errors_told = self.visit.errors[self.errors_told :], len(self.visit.errors)
        return [error for error in fresh if error.line or error.shape not in self.known_errors]

    async def _measure(self, name: str) -> None:
        visit, probe, control = self.visit, self.visit.probe, self._control_at(len(self.scenes))
        visit.tab.stop_if_refused()
        expect, walked = self.treatment.expect, self.guard.walked
        asks_where = any(claim.in_view is not None for claim in expect)
        on_screen = await probe.on_screen([claim.query for claim in expect]) if asks_where else []
        fired = await visit.fired()
        await visit.hold_still()
        if may_go_on := not (self.site.steps or self.treatment.steps):
            await probe.has_moved()
        taken, _ = await asyncio.gather(capture(probe), asyncio.to_thread(control.capture.shot.decode))
        await add_frames(probe, taken, control.capture)
        claims = claims_to_measure(self.treatment)
        report = await probe.execution(claims)
        claimed_before = self.document.claimed_before
        if claims and self.delivery.before_the_page:
            skeleton = [
                (node.parent.index if node.parent else -1, node.tag, node.id, node.classes, node.key)
                for node in control.capture.page.nodes
            ]
            claimed_before = await probe.claimed_in_skeleton(claims, skeleton)
        document, tab = self.document, visit.tab
        requests = list(filter(self._is_news, visit.traffic.exchanges))
        # Each artifact takes its own keys from the page's report.
        artifacts: list[Artifact] = [
            ControlView(control.capture, self._samples(), document.by_identity),
            Applied(**report, code=self.delivery.code, shared=self.site.with_shared_code()),
            Network(requests=requests, blocked=list(tab.blocked), refusals=tab.refusals),
            Run(
                **report,
                document=document.number,
                errors=self._new_errors(),
                dropped_css=self.delivery.dropped_css,
                navigated_to=document.navigated_to,
            ),
            Claims(
                **report,
                claimed_before=claimed_before,
                checkpoint=name,
                viewport=self.load.course.viewport,
                on_screen=on_screen,
                fired=fired,
                has_steps=bool(self.site.steps or self.treatment.steps),
                follows_skip=walked.has_skipped_own,
                follows_held=any(one.is_telling for one in walked.held),
            ),
            Afterlife(**report),
            await self._survey(),
        ]
        if walked.own_from:
            own = self.treatment.steps
            end = next((at for at, step in enumerate(own) if (step.action, step.target) == ("checkpoint", name)), None)
            artifacts.append(OwnStop(name, [step for step in own[:end] if step.action != "checkpoint"]))
        elif document.number == len(self.scenes):
            artifacts.append(FirstView(**report, layout_shift=document.layout_shift, filmstrip=document.filmstrip))
        scene = await asyncio.to_thread(Scene, taken, *artifacts, treatment=self.treatment)
        await add_backdrop(probe, taken, await asyncio.to_thread(lambda: scene.suspect_texts))
        _, words = await asyncio.gather(add_clicks(probe, taken), asyncio.to_thread(words_to_test, scene))
        await add_covers(probe, taken, words)
        self.scenes.append(scene)
        # A screenshot can move things for good, as where a scrollbar is styled.
        self.is_as_loaded = may_go_on and not await probe.has_moved()

    def _control_at(self, number: int) -> Checkpoint:
        """The control stays at its last checkpoint while the variation takes its own steps."""
        return self.baseline.checkpoints[: number + 1][-1]

    async def _survey(self) -> Survey:
        survey, page = Survey(**await self.visit.probe.survey()), self.visit.tab.page
        if survey.has_foreign_styles and Ability.FOREIGN_STYLES not in page.lacks:
            survey.media += await page.media_queries()
        return survey

    def _samples(self) -> list[Signatures]:
        """Looks at the plain page. Whatever differs between them is noise."""
        if self.document.number:
            return [self._control_at(self.document.number).signatures, *self.plain]
        return [self.load.when_ready, self.baseline.checkpoints[0].signatures, *(self.plain or [self.load.again])]

    async def _try_afterlife(self, delivery: SettledInjection, later: Afterlife) -> None:
        visit = self.visit
        if not delivery.code.js or not await visit.probe.begin_afterlife():
            return
        self.is_as_loaded = False
        visit.tab.interceptor.rules.append(lambda request: None if request.method == "GET" else Stop.BLOCK)
        await delivery.run_script(visit)
        await visit.wind(visit.clock_ms + FIRST_MS)
        later.doubled = await visit.probe.doubled()
        survivor = await visit.probe.outlives_route()
        later.survivor = Survivor(**survivor) if survivor else None
