"""Which provider an entry launches, and at which version. The key plays no part unless the launch is opaque."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from upseam_core.binding.keys import UsualKeys
from upseam_core.catalog.model import Provider
from upseam_core.catalog.store import Catalog
from upseam_core.patterns import lazy
from upseam_core.records import NO_VENDOR, Entry, Launch, Server
from upseam_core.references.options import option_values

# The words that start a package, and the registry it comes from.
_RUNNERS = {
    **dict.fromkeys(("npx", "bunx", "pnpx", "pnpm dlx", "yarn dlx", "npm exec", "npm x", "bun x", "deno run"), "npm"),
    **dict.fromkeys(("uvx", "tool run", "pipx run", "python -m", "python3 -m", "py -m"), "pypi"),
    **dict.fromkeys(("docker run", "podman run", "container run", "nerdctl run"), "images"),
}
# Packages that only start or relay to something else.
_WRAPPERS = (
    "mcp-remote", "supergateway", "mcp-proxy", "@smithery/cli", "dotenv", "dotenv-cli", "@dotenvx/dotenvx", "cross-env",
    "envmcp", "env-cmd", "tsx", "ts-node", "node", "fastmcp", "mcp",
)  # fmt: skip
_PACKAGE_FLAGS = ("-p", "--package", "--from", "--spec")
# A runner's flags that take no value. Any other is taken to have one.
_SWITCHES = frozenset(
    ["-y", "--yes", "-q", "--quiet", "-s", "--silent", "--bun", "--no-install", "--prefer-online", "--prefer-offline", "--offline", "--ignore-existing", "--refresh", "--no-cache", "--isolated", "--native-tls", "-i", "-t", "-it", "-ti", "-d", "-A", "--rm", "--init", "--interactive", "--tty", "--privileged", "--read-only", "--"]
)
_URL = lazy(r"[a-zA-Z]+://(?:[^/@?#]*@)?([^/?#]*)([^?#]*)")
_DEFAULT = lazy(r"\$\{\w+:-([^}]*)\}")
_PRIVATE_HOST = lazy(r"[^.]*(?::\d+)?|[\d.:]+|\[.*|.*\.(?:local|internal|localhost)(?::\d+)?|.*[${<%].*")
_PACKAGE = lazy(r"(?:npm:)?(@?[^@=\[<>~]+)(?:\[.*?\])?(?:@|==|(?=[<>~]))?(.*)")
_REPOSITORY = lazy(r"(?i)github(?:\.com[/:]|:)([\w.-]+/[\w.-]+?)(?:\.git)?(?:/[^@#]*)?(?:[@#](.*))?$")
_SAFE_PIN = lazy(r"[\w.^~<>=*+-]{1,40}")


class Identity(NamedTuple):
    provider: Provider | None = None
    sign: str = ""
    pin: str = ""
    opaque: bool = False  # it could be anything: a script, a local address


_OPAQUE = Identity(opaque=True)
OPAQUE_ENTRY = "its entry does not show which server it starts"


class Recogniser:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._identities: dict[tuple[tuple[str, ...], str], Identity] = {}

    @cached_property
    def usual_keys(self) -> UsualKeys:
        return UsualKeys(self._catalog.providers.values())

    def provider_of(self, launch: Launch, key: str) -> Provider | None:
        identity = self._identify(launch)
        return self.usual_keys.provider(key)[0] if identity.opaque else identity.provider

    def server(self, entry: Entry, stated: Provider | None = None) -> Server:
        identity = self._identify(entry.launch)
        provider = stated or self.provider_of(entry.launch, entry.key)
        server = Server(entry.key, provider, "client" if entry.built_in else "declared", identity.sign, entry=entry)
        if not provider:
            return server
        doubt = OPAQUE_ENTRY if identity.opaque and not stated else entry.doubt
        server = _with_options(server._replace(doubt=doubt), provider, entry.launch)
        return self.pinned(server, identity.pin) if identity.provider is provider else server

    def pinned(self, server: Server, pin: str) -> Server:
        if not pin or not server.provider or not server.provider.watched:
            return server
        release = self._catalog.history(server.provider.id).release_for(pin)
        server = server._replace(pin=pin if _SAFE_PIN().fullmatch(pin) else "?")
        if release is None:
            return server._replace(doubt="its pin does not show which release runs")
        return server._replace(release=release)

    def _identify(self, launch: Launch) -> Identity:
        known = launch.words, launch.url
        if known not in self._identities:
            by_url = self._by_url(launch.url) if launch.url else None
            self._identities[known] = by_url or (Identity() if launch == NO_VENDOR else self._by_words(launch.words))
        return self._identities[known]

    @cached_property
    def _signs(self) -> dict[tuple[str, str], Provider]:
        return {
            (kind, _normal(kind, sign)): provider
            for provider in self._catalog.providers.values()
            for kind in ("npm", "pypi", "images", "commands", "repositories")
            for sign in getattr(provider, kind)
        }

    def _by_url(self, url: str) -> Identity:
        parts = _URL().match(_DEFAULT().sub(r"\1", url.strip()) if "$" in url else url.strip())
        if not parts:
            return _OPAQUE
        host = parts[1].lower().removesuffix(":443")
        address = host + parts[2].lower().rstrip("/")
        fitting = [
            (len(pattern.replace("*", "")), provider)
            for provider in self._catalog.providers.values()
            for pattern in provider.urls
            if _fits(address, pattern)
        ]
        if fitting:
            return Identity(max(fitting, key=lambda pair: pair[0])[1], host)
        return _OPAQUE if _PRIVATE_HOST().fullmatch(host) else Identity(sign=host)

    def _by_words(self, given: tuple[str, ...]) -> Identity:
        words = [word.strip("\"';") for it in given for word in it.split()]
        programs = [_program(word) for word in words]
        at = 0
        while at < len(words):
            pair = " ".join(programs[at : at + 2])
            if kind := _RUNNERS.get(pair) or _RUNNERS.get(programs[at]):
                at = _operand(words, at + (2 if pair in _RUNNERS else 1), kind)
                identity = (
                    self._by_package(kind, words[at].split("=", 1)[-1] if words[at].startswith("-") else words[at])
                    if at < len(words)
                    else _OPAQUE
                )
                if not identity.opaque:
                    return identity
            elif identity_here := self._by_word(
                words[at], programs[at], pair, follows_flag=at > 0 and words[at - 1].startswith("--")
            ):
                return identity_here
            at += 1
        return _OPAQUE

    def _by_word(self, word: str, program: str, pair: str, follows_flag: bool) -> Identity | None:
        if word.startswith(("http://", "https://")):
            identity = self._by_url(word)
            return None if identity.opaque else identity
        if "node_modules" in word:
            folders = word.replace("\\", "/").rpartition("node_modules/")[2].split("/")
            package = "/".join(folders[: 2 if folders[0].startswith("@") else 1])
            if provider := self._signs.get(("npm", package)):
                return Identity(provider, package, "?")  # whatever version is installed
        if "@" in word and (provider := self._signs.get(("npm", _split_package(word)[0]))) and word.startswith("@"):
            return Identity(provider, *_split_package(word))
        if word.startswith("github.com/"):  # go run
            return self._by_repository(word)
        for command in () if follows_flag else (pair, program):
            if provider := self._signs.get(("commands", command)):
                return Identity(provider, command)
        return None

    def _by_repository(self, word: str) -> Identity | None:
        source = _REPOSITORY().search(word)
        provider = source and self._signs.get(("repositories", source[1].lower()))
        if not source or not provider:
            return None
        return Identity(provider, source[1], "" if source[2] in (None, "main", "master") else source[2])

    def _by_package(self, kind: str, word: str) -> Identity:
        if kind != "images" and "github" in word and (identity := self._by_repository(word)):
            return identity
        name, pin = _split_image(word) if kind == "images" else _split_package(word)
        for candidate in _shorter_names(name) if kind == "images" else [name]:
            if provider := self._signs.get((kind, _normal(kind, candidate))):
                return Identity(provider, candidate, pin)
        if name in _WRAPPERS or name.startswith((".", "/", "~")) or "$" in name:
            return _OPAQUE
        # Only what looks like a package's name is repeated: a misread word could be a secret.
        return Identity(
            sign=name if re.fullmatch(r"@?[a-z0-9./_-]{1,60}", name) and ("mcp" in name or "/" in name) else ""
        )


def _program(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe").removesuffix(".cmd")


def _normal(kind: str, name: str) -> str:
    return name.lower().replace("_", "-") if kind == "pypi" else name.lower()


def _fits(address: str, pattern: str) -> bool:
    head, star, _ = pattern.partition("*")
    if not star or not address.startswith(head):
        return address == pattern
    host, slash, path = pattern.partition("/")
    # A star in the host must not reach into the path, where anyone can write a vendor's name.
    return bool(
        re.fullmatch(re.escape(host).replace(r"\*", "[^/]*") + re.escape(slash + path).replace(r"\*", ".*"), address)
    )


def _operand(words: list[str], at: int, kind: str) -> int:
    """Where the package or image stands among a runner's own flags."""
    while at < len(words) and words[at].startswith("-"):
        flag, equals, _ = words[at].partition("=")
        if kind != "images" and flag in _PACKAGE_FLAGS and (flag, kind) != ("-p", "pypi"):
            return at if equals else at + 1
        has_value = not equals and flag not in _SWITCHES and not "".join(words[at + 1 : at + 2]).startswith("-")
        at += 2 if has_value else 1
    return at


def _split_package(word: str) -> tuple[str, str]:
    package = _PACKAGE().match(word)
    return (package[1], package[2]) if package else (word, "")


def _split_image(word: str) -> tuple[str, str]:
    named, _, digest = word.partition("@")
    folder, slash, last = named.partition("${")[0].rpartition("/")
    name = folder + slash + last.partition(":")[0]
    tag = named[len(name) + 1 :]
    return name or word, "?" if digest and tag in ("", "latest") else tag


def _shorter_names(image: str) -> Iterator[str]:
    """The image, then the same without each leading registry or mirror."""
    while "/" in image:
        yield image
        image = image.partition("/")[2]


def _with_options(server: Server, provider: Provider, launch: Launch) -> Server:
    for option in provider.options:
        if option.purpose in ("selects", "blocks"):
            continue
        # A container sees only the variables that its command line passes on.
        passed = "run" not in launch.words or "--env-file" in launch.words or option.purpose == "features"
        seen = launch if passed else launch._replace(env=tuple(it for it in launch.env if it[0] in launch.words))
        values = tuple(item for value in option_values(seen, option) for item in value.replace(",", " ").split())
        if option.purpose == "features":
            server = server._replace(features=frozenset(values))
        elif option.purpose == "read-only":
            server = server._replace(read_only=any(value.lower() in ("true", "1", "yes") for value in values))
        elif values or (option.defaulted and launch.url):
            server = server._replace(toolsets=values or ("default",))
    return server
