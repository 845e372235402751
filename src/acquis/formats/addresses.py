"""The many ways to write where a repository is, each brought to one."""

import os
import re
from collections.abc import Iterable
from urllib.parse import unquote

from acquis.names import canonical

_ADDRESS = re.compile(
    r"[a-z][a-z0-9+.-]*://(?:.*@(?=[^/@]+/))?(?P<host>\[[^\]]+\]|[^/:]+)(?::\d*)?[/:](?P<path>[^?#]*).*"
    r"|(?:[^/]*@)?(?P<scp_host>[^/\\:]{2,}):(?!//)(?P<scp_path>.*)"
)
# Hosts whose SSH and HTTPS addresses differ by more than the scheme.
_SPELLINGS = (
    (r"^(?:www|ssh|altssh)\.", ""),
    (r"^(github|gitlab)(?:\.com)?(?:[-_][^/.]+)?/", r"\1.com/"),  # an SSH alias for each account
    (r"^(?:dev\.azure|vs-ssh\.visualstudio)\.com/v3/", "dev.azure.com/"),
    (r"^([^./]+)\.visualstudio\.com/(?:defaultcollection/)?", r"dev.azure.com/\1/"),
    (r"/_git/", "/"),
    (r"^([^/]+)/scm/(?=[^/]+/)", r"\1/"),
)


def normalise_remote(url: str) -> str:
    """`host/path`, the same for every way to write one address. Empty for a local path."""
    url = re.sub(r"^\w+::", "", url.strip().lower())
    if url.startswith("file:") or not (address := _ADDRESS.fullmatch(url)):
        return ""
    path = unquote(address["path"] or address["scp_path"] or "").removeprefix("~/")
    remote = "/".join(filter(None, [address["host"] or address["scp_host"], *path.split("/")]))
    for spelling, usual in _SPELLINGS:
        remote = re.sub(spelling, usual, remote)
    return remote.removesuffix(".git").rstrip("/")


def name_of_address(typed: str) -> str:
    """The name in the settings of a remote or a folder, however it was typed."""
    if typed.startswith(("/", "~")):
        return canonical(os.path.realpath(os.path.expanduser(typed.replace("\0", ""))))
    return canonical(normalise_remote(typed) or typed.rstrip("/").removesuffix(".git"))


def address_names(remotes: Iterable[str], folders: Iterable[str] = ()) -> set[str]:
    """Those that stand for these folders, and for these remotes from their host or any owner on."""
    parts = (remote.split("/") for remote in remotes)
    tails = ("/".join(each[start:]) for each in parts for start in range(len(each) - 1))
    return {*map(canonical, (*tails, *folders))} - {""}
