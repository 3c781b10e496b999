"""What holds for every request and every response, whichever view serves it."""

from collections.abc import Callable
from urllib.parse import unquote

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import render

from metis_review.reach import is_loopback

Respond = Callable[[HttpRequest], HttpResponseBase]

CONTENT_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",  # an authenticator app's QR code is a data address
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
)
HEADERS = {
    "Content-Security-Policy": "; ".join(CONTENT_POLICY),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=(), payment=(), usb=()",
    "Cache-Control": "no-store",
    "X-Robots-Tag": "noindex",
}
PROXY_HEADERS = ("FORWARDED", "X_FORWARDED_FOR", "X_FORWARDED_HOST", "X_REAL_IP", "VIA")
ONLY_HERE = (
    "This server is set up for its own machine only, and this request came from another or "
    "through a proxy. Whoever runs it must set METIS_URL to its https address."
)
HOLDS_NUL = (
    "The address holds an invisible character (NUL), perhaps from pasted text. Type it afresh."
)


def protective_headers(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        for name, value in HEADERS.items():
            response.setdefault(name, value)
        return response

    return middleware


def loopback_unless_named(respond: Respond) -> Respond:
    """A server that is opened to a network by accident serves nothing, and says why."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if settings.BEYOND_LOOPBACK or _is_from_this_machine(request):
            return respond(request)
        return render(request, "403.html", {"reason": ONLY_HERE}, status=403)

    return middleware


def no_nul_in_address(respond: Respond) -> Respond:
    """PostgreSQL would refuse to look for one."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if "\0" not in request.path + unquote(request.META.get("QUERY_STRING", "")):
            return respond(request)
        if request.path.startswith("/api/"):
            return JsonResponse({"error": HOLDS_NUL}, status=400)
        return render(request, "400.html", {"reason": HOLDS_NUL}, status=400)

    return middleware


def _is_from_this_machine(request: HttpRequest) -> bool:
    is_proxied = any(f"HTTP_{name}" in request.META for name in PROXY_HEADERS)
    return not is_proxied and is_loopback(request.META.get("REMOTE_ADDR", ""))
