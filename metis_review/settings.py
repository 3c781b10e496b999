import environ

from metis_review.assets import ASSETS
from metis_review.database.roles import ORDINARY
from metis_review.home import Home

env = environ.Env()
home = Home.current()

SECRET_KEY = home.secret_key()
DEBUG = env.bool("METIS_DEBUG", default=False)
ALLOWED_HOSTS = env.list("METIS_HOSTS", default=["127.0.0.1", "localhost"])

INSTALLED_APPS = [
    "metis_review.database",
    "metis_review.ledger",
    "metis_review.work",
    "metis_review.accounts",
    "metis_review.pages",
    "metis_review.rubrics",
    "metis_review.records",
    "metis_review.reviews",
    "metis_review.runs",
    "metis_review.decisions",
    "metis_review.gold",
    "metis_review.search",
    "metis_review.priorities",
    "metis_review.study",
    "metis_review.variants",
    "metis_review.escalations",
    "metis_review.api",
    "metis_review.intake",
    "metis_review.audits",
    "metis_review.admission",
    "metis_review.releases",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "django_htmx",
    "django_rq",
    "pgtrigger",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]

ROOT_URLCONF = "metis_review.urls"
DATA_UPLOAD_MAX_MEMORY_SIZE = 10_000_000  # also the most that one call to the API may send

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "metis_review.pages.tags",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "metis_review.pages.navigation.context",
            ],
        },
    }
]
FORM_RENDERER = "metis_review.pages.forms.Renderer"

# These touch only the queries of database/prepared.py, which all look up a few rows by key.
_PREPARING = {"prepare_threshold": 0, "options": "-c plan_cache_mode=force_generic_plan"}
_ordinary = env.db_url_config(home.database_url)
DATABASES = {
    # Whoever signs in to PostgreSQL, the product acts as the role that cannot see sealed rows.
    "default": _ordinary
    | {
        "OPTIONS": _PREPARING | _ordinary.get("OPTIONS", {}) | {"assume_role": ORDINARY},
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
    },
    "owner": env.db_url_config(home.owner_url),
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

RQ_QUEUES = {
    name: {"URL": home.redis_url, "SERIALIZER": "rq.serializers.JSONSerializer"}
    for name in ("default", "background")
}
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": home.redis_url,
    }
}

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["metis_review.accounts.sessions.Backend"]
SESSION_ENGINE = "metis_review.accounts.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ACCOUNT_ADAPTER = "metis_review.accounts.adapter.InvitationOnly"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = False
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "projects"

vars().update(env.email_url("EMAIL_URL", default="dummymail://"))
EMAIL_TIMEOUT = 10
SITE_URL = env.str("METIS_URL", default="").rstrip("/")
DEFAULT_FROM_EMAIL = env.str("METIS_FROM_EMAIL", default="metis@localhost")

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = home.originals

USE_I18N = False
TIME_ZONE = env.str("METIS_TIME_ZONE", default="UTC")
LANGUAGE_CODE = "en-gb"  # for "2 Jan 2027", which no reader takes for another day

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
}
