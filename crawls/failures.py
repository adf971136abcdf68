"""What a crawl says about its own failures, which a share link does not show."""

import re

from crawls.explore.ports import StopReason
from visionqa.runs.models import Run

_CAUSE = re.compile(r"The \w+ went on [^.]+\. (.+)", re.DOTALL)


def messages(run: Run) -> list[str]:
    remarks: list[str] = run.crawl.remarks
    causes = [match[1] for match in map(_CAUSE.fullmatch, remarks) if match]
    # The refusal is written last, a moment before the ending is.
    is_spent = run.crawl.stop_reason == StopReason.BUDGET
    return causes + (remarks[-1:] if is_spent else []) + [remark for remark in remarks if "budget" in remark]
