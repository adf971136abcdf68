import ctypes
import logging
import os
import platform
import threading
import time
from contextlib import suppress
from typing import NoReturn

import click

from visionqa.cli import startup

logger = logging.getLogger(__name__)

THREADS_FOR_SHORT_TASKS = 2  # so that schedules never wait behind jobs
M_MMAP_THRESHOLD = -3  # from malloc.h


@click.command("worker")
@click.option("--no-scheduler", is_flag=True, help="Leave schedules to `visionqa scheduler`.")
def command(no_scheduler: bool) -> None:
    """Do the runs of a team server. Needs REDIS_URL."""
    run_for_team(works=True, schedules=not no_scheduler)


def run_for_team(*, works: bool, schedules: bool) -> NoReturn:
    startup.set_up()
    from django.conf import settings

    if not settings.REDIS_URL:
        raise startup.BadInput("REDIS_URL: this needs the server's Redis. Without one, `serve` does its own runs.")
    startup.interrupt_on_signals()
    try:
        threads = start(works=works, schedules=schedules)
        logger.info(f"Waiting for runs, {settings.CONCURRENCY} at a time" if works else "Scheduling")
        while all(thread.is_alive() for thread in threads):
            time.sleep(1)
    except KeyboardInterrupt:
        stop_now()
    stop_now(1)


def start(*, works: bool = True, schedules: bool = True) -> list[threading.Thread]:
    """Celery's worker, its beat and the upkeep, each on a thread. Threads let all jobs share one warm browser."""
    from celery.beat import EmbeddedService
    from django.conf import settings

    from visionqa.celery import app
    from visionqa.engine.browser import engines
    from visionqa.runs.tasks import TRANSIENT_SLOTS

    slots = settings.CONCURRENCY if works else 0
    threads = [threading.Thread(target=_keep_up, args=(slots, schedules), name="upkeep", daemon=True)]
    if schedules:
        threads.append(EmbeddedService(app, thread=True, scheduler_cls=settings.CELERY_BEAT_SCHEDULER))
    if works:
        _give_back_large_blocks()
        engines.warm_up()
        worker = app.WorkController(
            pool_cls="threads",
            concurrency=slots + TRANSIENT_SLOTS + THREADS_FOR_SHORT_TASKS,
            use_eventloop=False,
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
        )
        threads.append(threading.Thread(target=worker.start, name="celery", daemon=True))
    for thread in threads:
        thread.start()
    return threads


def stop_now(exit_code: int = 0) -> NoReturn:
    """Leaves without waiting for running jobs, which the next worker resumes."""
    from visionqa.engine.browser import engines
    from visionqa.runs import jobs, status, work

    try:
        with suppress(*work.DATABASE_FAULTS):  # their leases will lapse
            jobs.hand_back()
            status.check_out()
        engines.shut_down()
    finally:
        os._exit(exit_code)  # a normal exit would join Celery's threads


def _give_back_large_blocks() -> None:
    """glibc learns to put screenshots on its heaps, whose gaps then make a busy worker grow run by run."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 1 << 20)


def _keep_up(slots: int, schedules: bool) -> None:
    from django.conf import settings
    from django.db import connection

    from visionqa.runs import jobs, recovery, status

    while True:
        try:
            status.check_in(slots, jobs.busy_slots(), schedules)
            recovery.sweep()
        except Exception as error:
            logger.warning("Looking for unfinished runs failed: %r", error)
        finally:
            connection.close()
        time.sleep(settings.HEARTBEAT_SECONDS)
