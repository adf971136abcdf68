"""Several runs' HTML reports as one file. Each keeps a frame of its own, since all of them use the same ids."""

from collections.abc import Iterable
from html import escape

from experiments.gate.checked import Checked

HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>VisionQA report</title>
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { margin: 1rem auto; max-width: 90rem }
h1, summary { margin: 0; padding: .75rem 1rem; overflow-wrap: anywhere }
details, iframe { border: 0; border-top: 1px solid #8886 }
summary { cursor: pointer }
iframe { display: block; width: 100%; height: 85vh }
</style>
<h1>VisionQA report</h1>
"""


def bind(reports: Iterable[tuple[Checked, str]]) -> str:
    return HEAD + "".join(_section(run, report) for run, report in reports)


def _section(run: Checked, report: str) -> str:
    verdicts = "; ".join(f"{variation.name}: {variation.verdict}" for variation in run.variations)
    is_open = any(variation.strict_exit_code for variation in run.variations)
    # Without it, a link within the report would lead to the outer page.
    report = report.replace("<head>", '<head><base href="about:srcdoc">', 1)
    return (
        f"<details{' open' * is_open}><summary><b>{escape(run.name)}</b> · {escape(verdicts)}</summary>\n"
        f'<iframe sandbox title="{escape(run.name)}" srcdoc="{escape(report)}"></iframe></details>\n'
    )
