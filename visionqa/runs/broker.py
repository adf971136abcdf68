"""The broker, through which workers are called."""

from django.conf import settings

TIMEOUT_SECONDS = 2
TAKE_JOBS = "take_jobs"


def call_workers() -> None:
    """Tells every worker that a job waits. Those with a free slot look for it in the database."""
    from celery import current_app  # commands that work inline never import Celery

    current_app.send_task(TAKE_JOBS, retry=False, ignore_result=True)


def fault() -> str | None:
    if not settings.REDIS_URL:
        return None
    import redis

    timeouts = {"socket_connect_timeout": TIMEOUT_SECONDS, "socket_timeout": TIMEOUT_SECONDS}
    try:
        with redis.Redis.from_url(settings.REDIS_URL, retry=None, **timeouts) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        return str(error)
    return None
