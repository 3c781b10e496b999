"""Whether anyone beyond this machine can reach the server. No setting says so: its names do."""

from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

from metis_review.errors import BadInputError

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "[::1]")


def is_loopback(host: str) -> bool:
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def require_tls(setting: str, url: str) -> None:
    scheme, host = urlsplit(url).scheme, urlsplit(url).hostname
    if not (host and (scheme == "https" or (scheme == "http" and is_loopback(host)))):
        raise BadInputError(f"{setting} must begin with https://, unless it names this machine.")


def host_names(site_url: str, others: Iterable[str]) -> list[str]:
    site = urlsplit(site_url)
    if site_url:
        require_tls("METIS_URL", site_url)
    if site.path:
        raise BadInputError("METIS_URL must begin with https:// and end with the host, not a path.")
    return [name for name in dict.fromkeys((site.hostname, *others, *LOOPBACK_HOSTS)) if name]


def is_beyond_loopback(site_url: str, hosts: Iterable[str]) -> bool:
    """We serve no TLS ourselves, so an https address means that a proxy stands in front."""
    return urlsplit(site_url).scheme == "https" or not all(map(is_loopback, hosts))
