"""Runs as JUnit XML: a test for each variation, which fails exactly when it would set the exit code."""

import re
from collections.abc import Iterable
from io import BytesIO

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from experiments.gate.checked import Checked, CheckedVariation
from visionqa.engine.findings import Status

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def render(runs: Iterable[Checked], strict: bool) -> bytes:
    document = JUnitXml()
    for run in runs:
        suite = TestSuite(_clean(run.name))
        for variation, result in zip(run.variations, run.result["variations"], strict=True):
            suite.add_testcase(_case(run.name, variation, result["submitted_status"] or result["status"], strict))
        document.add_testsuite(suite)
    file = BytesIO()
    document.write(file, pretty=True)
    return file.getvalue()


def _case(experiment: str, variation: CheckedVariation, submitted: str, strict: bool) -> TestCase:
    case = TestCase(_clean(variation.name), classname=_clean(experiment))
    details = _clean("\n".join(variation.details))
    result_type = {1: Failure, 3: Error}.get(variation.code(strict))
    if result_type is None and variation.status is Status.NEEDS_REVIEW:
        result_type = Skipped  # not known to be wrong, and not a pass
    if result_type:
        result = result_type(variation.headline, submitted)
        result.text = details
        case.result = [result]
    else:
        case.system_out = details
    return case


def _clean(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)
