"""A run as JUnit XML: a test for each variation, which fails exactly when it would set the exit code."""

import re
from io import BytesIO

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from experiments.qa.results import Outcome, exit_code
from experiments.running import kind
from experiments.sharing import summary
from visionqa.engine.findings import Status
from visionqa.runs.models import Run

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def render(run: Run, strict: bool) -> bytes:
    suite = TestSuite(_clean(run.title))
    for name, outcome in kind.outcomes(run).items():
        suite.add_testcase(_case(run.title, name, outcome, strict))
    document = JUnitXml()
    document.add_testsuite(suite)
    file = BytesIO()
    document.write(file, pretty=True)
    return file.getvalue()


def _case(experiment: str, name: str, outcome: Outcome, strict: bool) -> TestCase:
    case = TestCase(_clean(name), classname=_clean(experiment))
    headline, details = summary.headline(outcome), _clean("\n".join(summary.details(outcome)))
    result_type = {1: Failure, 3: Error}.get(exit_code([outcome], strict=strict))
    if result_type is None and outcome.status is Status.NEEDS_REVIEW:
        result_type = Skipped  # not known to be wrong, and not a pass
    if result_type:
        result = result_type(headline, (outcome.submitted_status or outcome.status).value)
        result.text = details
        case.result = [result]
    else:
        case.system_out = details
    return case


def _clean(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)
