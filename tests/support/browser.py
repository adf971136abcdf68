import psutil

from visionqa.engine.browser import engines


def browser_process():
    """This process's own Chromium, which is started if need be."""

    engines.run(engines.get().start())
    return psutil.Process(engines.get().pid)
