"""Asks the vision model about a screen that the rules are unsure of, and carries out what it may."""

from dataclasses import replace

from crawls.explore.atlas import Question, Screen
from crawls.explore.effects import Outcome
from crawls.explore.explorer import Explorer, dud_key
from crawls.explore.identity import digest
from crawls.explore.moves import Move
from crawls.explore.ports import Asking, Consultation
from crawls.explore.survey import CANVAS
from crawls.vision.prompt import Situation, build_prompt, sign_in_strategy
from crawls.vision.reply import JOURNAL_LIMIT, MOST_ACTIONS, Advice, Proposal, SeenDefect
from crawls.vision.sight import Eyes, Sight
from crawls.vision.vetting import Unusable, vet
from visionqa.engine.controls.actions import Action, Verb
from visionqa.engine.controls.tree import Observation
from visionqa.engine.controls.words import generic
from visionqa.engine.findings import Defect
from visionqa.engine.geometry import Box
from visionqa.engine.llm import Model, ModelError, ModelUnusable

OBEYED_FROM = 70
MOST_DUDS = 2
MOST_CONSULTATIONS = 4  # of one screen
MOST_CANVAS_CONSULTATIONS = 10  # a canvas may hold a whole app
FRUITLESS = (Outcome.NO_EFFECT, Outcome.REJECTED, Outcome.REFUSED, Outcome.WITHHELD, Outcome.FAILED)


class Advisor:
    def __init__(self, model: Model, eyes: Eyes) -> None:
        self._model, self._eyes = model, eyes

    def act(self, explorer: Explorer) -> bool:
        asked, screen = explorer.at.seen, explorer.at.screen
        most = MOST_CANVAS_CONSULTATIONS if screen and screen.doubt == CANVAS else MOST_CONSULTATIONS
        if screen is None or screen.consultations >= most:
            return False
        screenshot = explorer.driver.screenshot()
        sight = self._eyes.look(asked, screenshot)
        advice = self._consult(explorer, screen, sight)
        if advice.confidence < OBEYED_FROM:
            return False
        for seen in advice.defects:
            explorer.casebook.defect(screen, _defect(seen, asked, sight), screenshot, [])
        if not advice.actions:
            return False
        explorer.look_again()  # the app has had seconds in which to change
        outcome = Outcome.NO_EFFECT
        for proposal in advice.actions[:MOST_ACTIONS]:
            if explorer.at.screen is not screen or explorer.at.seen.url != asked.url:
                break
            outcome = self._carry_out(explorer, screen, proposal, advice, asked, sight)
            if outcome not in (Outcome.CHANGED, Outcome.NO_EFFECT):
                break
            if outcome is Outcome.CHANGED and proposal.action != "type" and asked.opaque:
                break  # what was read from the picture no longer holds
        gives_up = outcome is Outcome.REFUSED and max(screen.duds.values(), default=0) >= MOST_DUDS
        if gives_up or (screen.doubt != CANVAS and outcome not in FRUITLESS):
            screen.doubt = ""
        return True

    def _consult(self, explorer: Explorer, screen: Screen, sight: Sight) -> Advice:
        if sight.ocr_failure:
            explorer.casebook.remark(f"The crawl went on without OCR. {sight.ocr_failure}")
        brief = explorer.brief
        strategy = sign_in_strategy(
            has_credentials=brief.safety.has_credentials,
            signed_in=explorer.session.signed_in,
            sign_up_as=(brief.persona.email, brief.persona.name) if brief.persona else None,
        )
        situation = Situation(
            explorer.at.seen,
            sight,
            screen.doubt,
            screen.visits,
            screen.consultations + 1,
            explorer.last_step,
            screen.attempts,
            explorer.journal,
            strategy,
        )
        prompt = build_prompt(situation, brief.secrets)
        question = _question(screen, explorer.at.seen, explorer.steps + 1, prompt.text)
        explorer.checkpoint()
        explorer.casebook.write(Asking(question.step))
        try:
            advice = self._model.ask(replace(prompt, text=question.text), Advice)
        except ModelUnusable:
            raise
        except ModelError as error:
            advice = Advice(reasoning=str(error))
            explorer.casebook.remark(f"The rules went on where the model failed. {error}")
        screen.question, screen.consultations = None, screen.consultations + 1
        explorer.journal = advice.journal[:JOURNAL_LIMIT] or explorer.journal
        explorer.casebook.write(
            Consultation(
                screen.number,
                question.step,
                screen.doubt,
                sight.image.jpeg if sight.image else None,
                sight.lines,
                advice.confidence,
                advice.reasoning,
                explorer.journal,
            )
        )
        return advice

    def _carry_out(
        self, explorer: Explorer, screen: Screen, proposal: Proposal, advice: Advice, asked: Observation, sight: Sight
    ) -> Outcome:
        def move(action: Action) -> Move:
            return Move(action, advice.confidence, advice.reasoning, "vision")

        try:
            vetted = vet(proposal, asked, sight, explorer.at.seen, explorer.brief.safety)
        except Unusable as error:
            action = Action(Verb(proposal.action), label=proposal.target or "", text=proposal.text or "")
            return explorer.decline(move(action), Outcome.REFUSED, str(error))
        action = vetted.action
        if vetted.hazard:
            explorer.casebook.withhold(screen, action.target, vetted.hazard)
            return explorer.decline(move(action), Outcome.WITHHELD, f"not safe: {vetted.hazard}")
        if screen.duds[dud_key(action)] >= MOST_DUDS:
            return explorer.decline(move(action), Outcome.REFUSED, "it has twice had no effect")
        if vetted.form and vetted.form.signs_in and explorer.session.locked:
            return explorer.decline(move(action), Outcome.REFUSED, "another try could lock the account")
        if vetted.form and vetted.form.signs_in and explorer.session.signed_in:
            return explorer.decline(move(action), Outcome.REFUSED, "the crawl is signed in already")
        keys = (offer.key for offer in explorer.at.offers.values() if offer.element is action.element)
        control = screen.controls.get(next(keys, ())) if action.verb is Verb.CLICK else None
        prepares = action.verb in (Verb.TYPE, Verb.SELECT)
        return explorer.take(
            Move(action, advice.confidence, advice.reasoning, "vision", control, vetted.form, prepares)
        )


def _question(screen: Screen, seen: Observation, step: int, text: str) -> Question:
    """The interrupted one, if its reply still fits the screen."""
    elements = digest(f"{element.id} {element.shape} {generic(element.text)}" for element in seen.usable)
    if not (screen.question and screen.question.elements == elements):
        screen.question = Question(step, text, elements)
    return screen.question


def _defect(seen: SeenDefect, asked: Observation, sight: Sight) -> Defect:
    element, line = asked.find(seen.target or ""), sight.line(seen.target or "")
    box: Box | None = element.bounds if element else line.box if line else None
    name = f"{element.shape} {element.name}" if element else line.text if line else "screen"
    placed = Box(*(part * sight.density for part in box)).rounded() if box else None
    return Defect(type=seen.type, source="model", description=seen.description, element=name[:300], box=placed)
