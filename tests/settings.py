"""The product's settings, in a data folder of this process's own and with nothing taken from the developer's shell."""

import atexit
import os
import shutil
import tempfile

KEPT = {"VISIONQA_CHROMIUM", "VISIONQA_OCR_MODELS"}
for name in set(os.environ) - KEPT:
    if name.startswith(("VISIONQA_", "OPENAI_")) or name in {"DATABASE_URL", "REDIS_URL"}:
        del os.environ[name]
os.environ["VISIONQA_DATA_DIR"] = tempfile.mkdtemp(prefix="visionqa-tests-")
atexit.register(shutil.rmtree, os.environ["VISIONQA_DATA_DIR"], ignore_errors=True)

from visionqa.settings import *  # noqa: E402, F403
from visionqa.settings import DATA_DIR, DATABASES, MIDDLEWARE  # noqa: E402

# A file, because jobs run on threads with connections of their own.
DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# It lists every static file for each test client. `live_server` serves them itself, and `install` has the real one.
MIDDLEWARE.remove("servestatic.middleware.ServeStaticMiddleware")
