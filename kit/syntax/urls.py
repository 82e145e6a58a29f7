"""A web address, with its computed parts."""

import re
from collections.abc import Iterator

from kit.model import Call
from kit.model.expr import Expr, pieces

_URL = re.compile(r"\s*(?:https?://)?(?:[^/@\s?#]*@)?(?P<host>[^/:?#\s]*)(?::[^/]*)?(?P<path>.*)", re.I | re.S)
_KNOWN_END = re.compile(r"[a-z0-9]$|\.[a-z]+\{\}$")  # of a host
_BEFORE_HOST = re.compile(r"\s*(?:https?://)?")


def request(method: str, url: str, body: str = "", checks_status: bool = True) -> Call:
    """A call from a URL in which `{}` stands for each computed part.

    >>> call = request("post", "https://me:pw@{}.Shop.example:8443/orders/{}?full=1")
    >>> call.method, call.host, call.path
    ('POST', '{}.shop.example', '/orders/{}?full=1')
    """
    parts = _URL.match(url)
    host, path = (parts["host"].lower(), parts["path"]) if parts else ("", "")
    if not _KNOWN_END.search(host):
        host, path = "", path or host
    elif host.endswith("{}"):
        host, path = host[:-2], "/{}" + path
    method = method.upper() if method.isalpha() else ""
    return Call(method=method, host=host, path=path, body=body, checks_status=checks_status)


def host_parts(address: Expr) -> Iterator[Expr]:
    """The computed part with which an address's host begins, if it has one."""
    first, *others = pieces(address) or [address]
    if first.op != "lit":
        yield first
    elif others and _BEFORE_HOST.fullmatch(str(first.value)):
        yield others[0]
