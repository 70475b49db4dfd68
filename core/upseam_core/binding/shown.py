"""Instructions often show how to start their server. With no config, that is the only sign of its package and pin."""

import re

from upseam_core.binding.launches import Recogniser
from upseam_core.catalog.store import Catalog
from upseam_core.records import Server

_PIN = r"(?:[@:]|==)(v?\d{1,4}(?:\.\d{1,9}){1,2})\b"


def also_shown(text: str, server: Server, catalog: Catalog, recogniser: Recogniser) -> list[Server]:
    """The look-alikes and the older releases of an undeclared server that the text launches."""
    if not server.provider:
        return []
    shown = []
    for provider in (server.provider, *(catalog.providers[it] for it in server.provider.look_alikes)):
        for sign in (sign for sign in provider.npm + provider.pypi + provider.images if sign in text):
            if provider is not server.provider:
                shown.append(server._replace(provider=provider))
            else:
                pins = sorted(set(re.findall(re.escape(sign) + _PIN, text)))
                shown += (it for pin in pins if (it := recogniser.pinned(server, pin)).release)
    return list({(it.provider and it.provider.id, it.release): it for it in shown}.values())
