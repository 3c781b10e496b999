import environ

from metis_review import reach
from metis_review.assets import ASSETS
from metis_review.database.roles import ORDINARY
from metis_review.home import Home

env = environ.Env()
home = Home.current()

SECRET_KEY = home.secret_key()
SITE_URL = env.str("METIS_URL", default="").rstrip("/")
ALLOWED_HOSTS = reach.host_names(SITE_URL, env.list("METIS_HOSTS", default=[]))
BEYOND_LOOPBACK = reach.is_beyond_loopback(SITE_URL, ALLOWED_HOSTS)
DEBUG = env.bool("METIS_DEBUG", default=False) and not BEYOND_LOOPBACK

CSRF_COOKIE_HTTPONLY = True
if BEYOND_LOOPBACK:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    ALLAUTH_TRUSTED_PROXY_COUNT = 1
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = [r"^health"]  # a monitor asks the web server itself
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "__Host-session", "__Host-csrf"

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
    "metis_review.trials",
    "metis_review.variants",
    "metis_review.escalations",
    "metis_review.api",
    "metis_review.intake",
    "metis_review.retention",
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
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.usersessions",
    "django_htmx",
    "pgtrigger",
]

MIDDLEWARE = [
    "metis_review.pages.perimeter.protective_headers",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "metis_review.pages.perimeter.loopback_unless_named",
    "metis_review.pages.perimeter.no_nul_in_address",
    "metis_review.pages.outages.SayWhenRedisIsDown",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "metis_review.pages.signing_in.second_factor_where_required",
    "metis_review.pages.signing_in.idle_timeout",
    "metis_review.accounts.readings.log_readings",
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
                "metis_review.pages.jinja",
                "metis_review.pages.tables",
                "metis_review.pages.tags",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "metis_review.pages.navigation.context",
                "metis_review.pages.signing_in.context",
            ],
        },
    },
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "environment": "metis_review.pages.jinja.environment",
            "context_processors": [
                "django.contrib.messages.context_processors.messages",
                "metis_review.pages.navigation.context",
            ],
        },
    },
]
FORM_RENDERER = "metis_review.pages.forms.Renderer"

# This touches only the queries of database/prepared.py, which all look up a few rows by key.
_PREPARING = {"options": "-c plan_cache_mode=force_generic_plan"}
_ordinary = env.db_url_config(home.database_url)
DATABASES = {
    # Whoever signs in to PostgreSQL, the product acts as the role that cannot see sealed rows.
    "default": _ordinary
    | {
        "ENGINE": "metis_review.database.backend",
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
    "default": {"BACKEND": "metis_review.caching.SignedCache", "LOCATION": home.redis_url},
}

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["metis_review.accounts.sessions.Backend"]
SESSION_ENGINE = "metis_review.accounts.sessions"
SESSION_COOKIE_AGE = env.int("METIS_IDLE_MINUTES", default=30) * 60
SESSION_EXPIRE_AT_BROWSER_CLOSE = True
LONGEST_SESSION_SECONDS = 12 * 3600
SHORTEST_PASSWORD = 12 if BEYOND_LOOPBACK else 8
FIRM_WORDS = env.list("METIS_FIRM_WORDS", default=[])
_COMMON = "django.contrib.auth.password_validation.CommonPasswordValidator"
AUTH_PASSWORD_VALIDATORS: list[dict[str, object]] = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": SHORTEST_PASSWORD},
    },
    {"NAME": _COMMON},
    {"NAME": "metis_review.accounts.passwords.ContextWordsValidator"},
]
if _breached := env.str("METIS_BREACHED_PASSWORDS", default=""):
    AUTH_PASSWORD_VALIDATORS += [{"NAME": _COMMON, "OPTIONS": {"password_list_path": _breached}}]
PASSWORD_RESET_TIMEOUT = 3600
ACCOUNT_ADAPTER = "metis_review.accounts.adapter.InvitationOnly"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_NOTIFICATIONS = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = "Metis Review: "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_SESSION_REMEMBER = False
# A whole office may share one address.
ACCOUNT_RATE_LIMITS = {"login": "120/m/ip", "login_failed": "30/m/ip,5/15m/key"}

SECOND_FACTOR_FOR_ALL = env.bool("METIS_SECOND_FACTOR_FOR_ALL", default=False)
MFA_ADAPTER = "metis_review.accounts.second_factor_adapter.SecondFactors"
MFA_SUPPORTED_TYPES = ["webauthn", "totp", "recovery_codes"]
MFA_PASSKEY_LOGIN_ENABLED = True
MFA_ALLOW_UNVERIFIED_EMAIL = True  # an address here names no account, so it cannot be squatted
MFA_RECOVERY_CODES_SHOW_ONCE = True
MFA_TOTP_ISSUER = "Metis Review"
MFA_TOTP_TOLERANCE = 1  # a code that was right as it was being typed

OIDC_PROVIDER = "firm"
OIDC_NAME = env.str("METIS_OIDC_NAME", default="your firm's account")
OIDC_ISSUER = env.str("METIS_OIDC_ISSUER", default="")


def oidc_providers(issuer: str, client_id: str, secret: str) -> dict[str, object]:
    reach.require_tls("METIS_OIDC_ISSUER", issuer)
    options = {"server_url": issuer.rstrip("/"), "oauth_pkce_enabled": True}
    app = {"provider_id": OIDC_PROVIDER, "name": OIDC_NAME, "settings": options}
    return {"openid_connect": {"APPS": [app | {"client_id": client_id, "secret": secret}]}}


if OIDC_ISSUER:
    INSTALLED_APPS += ["allauth.socialaccount.providers.openid_connect"]
    SOCIALACCOUNT_PROVIDERS = oidc_providers(
        OIDC_ISSUER, env.str("METIS_OIDC_CLIENT_ID"), env.str("METIS_OIDC_CLIENT_SECRET")
    )
SOCIALACCOUNT_ADAPTER = "metis_review.accounts.single_sign_on.InvitedOnly"
SOCIALACCOUNT_LOGIN_ON_GET = True  # the content policy lets no form lead to another host
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "projects"

vars().update(env.email_url("EMAIL_URL", default="dummymail://"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("METIS_FROM_EMAIL", default="metis@localhost")

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_ALLOW_ALL_ORIGINS = False
MEDIA_ROOT = home.originals

USE_I18N = False
TIME_ZONE = env.str("METIS_TIME_ZONE", default="UTC")
LANGUAGE_CODE = "en-gb"  # for "2 Jan 2027", which no reader takes for another day

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "metis_review.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "loggers": {
        "metis_review.accounts": {"level": "INFO"},  # who signed in, and who failed to
        # These come with handlers of their own, which would write whole messages.
        "django": {"handlers": [], "level": "WARNING"},
        "_granian": {"handlers": [], "level": "WARNING", "propagate": True},
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
}
