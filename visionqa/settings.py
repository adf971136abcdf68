"""Embedded by default. DATABASE_URL and REDIS_URL turn the same code into a team deployment."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from visionqa.datadir import data_dir, generated_secret

env = environ.Env()


def _whole_number(name: str, default: int) -> int:
    given = env.str(name, "").strip() or str(default)
    if not given.isdecimal() or int(given) < 1:
        raise ImproperlyConfigured(f"{name}: must be a whole number, 1 or more")
    return int(given)


PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = data_dir()

DEBUG = False
SECRET_KEY = env.str("VISIONQA_SECRET_KEY", "") or generated_secret(DATA_DIR / "secret.key")
ENCRYPTION_KEY = env.str("VISIONQA_ENCRYPTION_KEY", "") or generated_secret(DATA_DIR / "encryption.key")

PUBLIC_URL = env.str("VISIONQA_PUBLIC_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    if not (_public_host := urlsplit(PUBLIC_URL).hostname):
        raise ImproperlyConfigured("VISIONQA_PUBLIC_URL: must start with http:// or https://")
    ALLOWED_HOSTS.append(_public_host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]  # asked from inside the container
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    SILENCED_SYSTEM_CHECKS = ["security.W021"]  # HSTS preloading binds a whole domain, so it is its owner's choice
ALLOWED_TARGETS = env.str("VISIONQA_ALLOWED_TARGETS", "")
# Cookies are shared by all ports of a host, and the site under test is often a Django app on localhost too.
SESSION_COOKIE_NAME = "visionqa_session"
CSRF_COOKIE_NAME = "visionqa_csrf"
CSRF_FAILURE_VIEW = "visionqa.projects.refusals.stale_form"

# Apps that only pages need. Commands that serve no page leave them out, to start sooner.
PAGE_APPS = ["django.contrib.messages", "django.contrib.staticfiles", "axes", "django_ace", "ninja"]
INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "visionqa.projects",
    "visionqa.runs",
    "visionqa.defects",
    "visionqa.reports",
    "experiments",
    "crawls",
    *PAGE_APPS,
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "visionqa.middleware.content_security_policy",
    "servestatic.middleware.ServeStaticMiddleware",
    "visionqa.middleware.Limits",
    "visionqa.projects.once.act_once",  # outside those that set cookies
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "visionqa.projects.refusals.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "visionqa.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "projects:sign-in"
LOGIN_REDIRECT_URL = "home"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]  # the pair, since behind a proxy everyone has one address
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "projects/locked_out.html"
PASSWORD_RESET_TIMEOUT = 24 * 3600
SENDS_MAIL = bool(env.str("VISIONQA_EMAIL_URL", ""))
if SENDS_MAIL:
    vars().update(env.email_url("VISIONQA_EMAIL_URL"))
    DEFAULT_FROM_EMAIL = env.str("VISIONQA_EMAIL_FROM", "") or f"visionqa@{ALLOWED_HOSTS[-1]}"
    EMAIL_TIMEOUT = 20
NINJA_PAGINATION_MAX_LIMIT = 500
NINJA_PAGINATION_CLASS = "visionqa.paging.Paging"
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 1024 * 1024
USE_I18N = False
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_MAX_AGE = 0  # names carry no hash, so browsers revalidate and an upgrade shows at once
MEDIA_ROOT = DATA_DIR / "files"
STORAGES = {
    # Files are named by their content, so writing one again changes nothing.
    "default": {"BACKEND": "visionqa.runs.folder.Folder", "OPTIONS": {"allow_overwrite": True}},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if env.str("VISIONQA_S3_BUCKET", ""):
    _s3_endpoint = env.str("VISIONQA_S3_ENDPOINT_URL", "")
    if _s3_endpoint and not _s3_endpoint.startswith(("http://", "https://")):
        raise ImproperlyConfigured("VISIONQA_S3_ENDPOINT_URL: must start with http:// or https://")
    STORAGES["default"] = {
        "BACKEND": "visionqa.runs.bucket.Bucket",
        "OPTIONS": {
            "bucket_name": env.str("VISIONQA_S3_BUCKET"),
            "location": env.str("VISIONQA_S3_PREFIX", "").strip("/"),
            "endpoint_url": _s3_endpoint or None,
            "region_name": env.str("VISIONQA_S3_REGION", "") or None,
            "access_key": env.str("VISIONQA_S3_ACCESS_KEY", "") or None,
            "secret_key": env.str("VISIONQA_S3_SECRET_KEY", "") or None,
        },
    }
_retention_days = env.str("VISIONQA_RETENTION_DAYS", "").strip() or "0"
if not _retention_days.isdecimal() or int(_retention_days) > 36500:
    raise ImproperlyConfigured("VISIONQA_RETENTION_DAYS: must be a whole number up to 36500, or 0 to keep everything")
RETENTION_DAYS = int(_retention_days)

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
if env.str("DATABASE_URL", ""):
    DATABASES = {"default": {**env.db_url("DATABASE_URL"), "CONN_HEALTH_CHECKS": True}}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "visionqa.sqlite3"}}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Without IMMEDIATE, a transaction that reads and then writes fails at once when another thread is writing.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
    }
else:
    # Daphne gives each request a thread, and a new connection for each would cost more than its queries.
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 5,
        "pool": {"min_size": 1, "max_size": 20, "timeout": 10},
        **DATABASES["default"].get("OPTIONS", {}),
    }

REDIS_URL = env.str("REDIS_URL", "")
CHANNEL_LAYERS = {
    "default": {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}
    if REDIS_URL
    else {"BACKEND": "visionqa.runs.layer.ThreadSafeChannelLayer"}
}
_rate_limit = env.str("VISIONQA_RATE_LIMIT", "").strip() or "3000"
if not _rate_limit.isdecimal():
    raise ImproperlyConfigured("VISIONQA_RATE_LIMIT: must be a whole number of requests a minute, or 0 for no limit")
RATE_LIMIT = int(_rate_limit)
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 10_000}}}
if REDIS_URL:
    CACHES["default"] = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "OPTIONS": {"socket_connect_timeout": 0.5, "socket_timeout": 0.5},
    }
CONCURRENCY = _whole_number("VISIONQA_CONCURRENCY", 3)
LEASE = timedelta(seconds=_whole_number("VISIONQA_LEASE_SECONDS", 20))
HEARTBEAT_SECONDS = LEASE.total_seconds() / 5
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, float] = (
    {"socket_connect_timeout": 2, "socket_keepalive": True, "max_retries": 0}
    if REDIS_URL
    else {"polling_interval": 0.05}
)
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 0  # messages are small and taken at once; the jobs themselves wait in the database
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_TASK_IGNORE_RESULT = True
# Beat keeps nothing: each experiment's row says when it is due, so every worker may run one.
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"
CELERY_BEAT_SCHEDULE = {
    "watch": {"task": "experiments.running.watching.start_due", "schedule": 5},
    "watch-crawls": {"task": "crawls.watching.start_due", "schedule": 5},
    "prune": {
        "task": "visionqa.data.tasks.prune",
        "schedule": timedelta(days=1),
        # So the first is ten minutes after the start: a laptop's server may never be up for a whole day.
        "last_run_at": datetime.now(UTC) - timedelta(days=1) + timedelta(minutes=10),
    },
}

_log_format = env.str("VISIONQA_LOG_FORMAT", "").strip().lower() or ("json" if REDIS_URL else "text")
if _log_format not in ("text", "json"):
    raise ImproperlyConfigured("VISIONQA_LOG_FORMAT: must be text or json")
_log_level = env.str("VISIONQA_LOG_LEVEL", "").strip().upper()
if _log_level not in ("", "DEBUG", "INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured("VISIONQA_LOG_LEVEL: must be debug, info, warning or error")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"lines": {"()": f"visionqa.logs.{_log_format.title()}"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "lines"}},
    # Libraries log requests, with their headers and bodies, below this level.
    "root": {"handlers": ["stderr"], "level": "ERROR" if _log_level == "ERROR" else "WARNING"},
    "loggers": {
        "django.request": {"level": "ERROR"},
        "visionqa": {"level": _log_level or ("INFO" if REDIS_URL else "WARNING")},
    },
}
