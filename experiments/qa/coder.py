"""Has the model write a variation's code, or repair it."""

import re
from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel, model_validator

from experiments.qa import prompts
from experiments.qa.listing import listing, shortened
from experiments.qa.outline import excerpt
from experiments.qa.ports import Page
from experiments.qa.results import Iteration
from experiments.spec import VariationSpec
from experiments.spec.pasted import unwrap
from visionqa.engine.findings import Note, Status
from visionqa.engine.llm import Model, Prompt
from visionqa.engine.llm.prompt import text_tokens
from visionqa.engine.llm.schema import schema_tokens
from visionqa.engine.trial import Code

OUTPUT_TOKENS = 4000  # beyond the length of the code that is being repaired
DEFECT_TOKENS = 3000
CONTEXT_TOKENS = 500
OUTLINE_TOKENS = 1200
FAILURE_LENGTH = 240
_HOST = re.compile(r"(?:https?:|wss?:|[\"'`(])//([\w-]+(?:\.[\w-]+)+)", re.IGNORECASE)
_SVG_NAMESPACE_HOST = "www.w3.org"


class VariationCode(BaseModel):
    css: str
    js: str

    @model_validator(mode="after")
    def _bare(self) -> Self:
        code = unwrap(self.css, self.js)
        self.css, self.js = code.css, code.js
        return self


SCHEMA_TOKENS = schema_tokens(VariationCode)


def write(model: Model, variation: VariationSpec, page: Page) -> Code:
    text = "\n".join([*_goal(variation, page), prompts.page_data(f"Outline of the page:\n{page.outline}")])
    return _ask(model, Prompt("writer", prompts.WRITER, text, max_output_tokens=OUTPUT_TOKENS))


def fix(model: Model, variation: VariationSpec, page: Page, iterations: Sequence[Iteration]) -> Code:
    return _ask(model, fixer_prompt(variation, page, iterations))


def fixer_prompt(variation: VariationSpec, page: Page, iterations: Sequence[Iteration]) -> Prompt:
    *earlier, last = iterations
    viewports = page.viewports
    sections = [
        listing("Defects to mend", last.open_defects, viewports, DEFECT_TOKENS, with_fixes=True).text,
        listing("What the code changes now", last.changes, viewports, CONTEXT_TOKENS).text,
    ]
    if gone := [defect for past in earlier for defect in past.open_defects if defect.identity not in last.identities]:
        sections.append(listing("Defects of earlier code, not to bring back", gone, viewports, CONTEXT_TOKENS).text)
    searched = earlier[-1] if last.author == "measurement" else last
    if lines := [f"- {shortened(failure, FAILURE_LENGTH)}" for failure in searched.failed_repairs]:
        sections.append("\n".join(["Edits that were tried and failed, not to repeat:", *lines]))
    sections.append(f"Outline of the original page:\n{_outline_for(last, page.outline)}")
    code = f"<css>\n{last.code.css}\n</css>\n<js>\n{last.code.js}\n</js>"
    text = "\n".join([*_goal(variation, page), "The code now:", code, prompts.page_data("\n".join(sections))])
    return Prompt("fixer", prompts.FIXER, text, max_output_tokens=OUTPUT_TOKENS + text_tokens(code))


def unasked_hosts(code: Code, variation: VariationSpec) -> list[Note]:
    """A page can talk a model into adding an address, and this code may be shipped, so a person must see it."""
    given = f"{variation.request} {variation.css} {variation.js} {_SVG_NAMESPACE_HOST}".lower()
    known = set(re.findall(r"[\w-]+(?:\.[\w-]+)+", given))
    hosts = {host.lower() for host in _HOST.findall(f"{code.css} {code.js}")} - known
    return [
        Note(kind="new-host", description=f"The model's code refers to {host}, which you did not ask for.")
        for host in sorted(hosts)
    ]


def _outline_for(last: Iteration, outline: str) -> str:
    """Code that missed its target may need any part of the page. Other repairs need the parts that it touched."""
    for defect in last.open_defects:
        if defect.box is None or (defect.source == "model" and defect.status is Status.GOAL_NOT_MET):
            return outline
    return excerpt(outline, {found.selector for found in (*last.open_defects, *last.changes)}, OUTLINE_TOKENS)


def _goal(variation: VariationSpec, page: Page) -> list[str]:
    claims = [f"Must hold: {claim.model_dump_json(exclude_defaults=True)}" for claim in variation.expect]
    return [f"Request: {variation.request}", *claims, f"Viewports: {', '.join(page.viewports)}", page.setting]


def _ask(model: Model, prompt: Prompt) -> Code:
    reply = model.ask(prompt, VariationCode)
    return Code(css=reply.css, js=reply.js)
