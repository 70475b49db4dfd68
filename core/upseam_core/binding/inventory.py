"""Every server that a repository reaches, known to the catalog or not."""

from upseam_core.binding.binder import Binder
from upseam_core.binding.keys import key_form
from upseam_core.binding.reach import Strength
from upseam_core.document import Document
from upseam_core.records import Reference, Server


def servers_in_use(binder: Binder) -> list[Server]:
    keys, survey = binder.keys, binder.survey
    documents = survey.documents
    checked = documents.each(path for path in documents.types if not documents.setup.nearest(path).ignores_path(path))
    entries = [
        entry for document in checked for entry in document.outline.entries if entry.enabled or not entry.built_in
    ]
    servers = [keys.of_entry(entry) for entry in entries]
    declared = {key_form(server.key) for server in servers}
    others = [server for settings in documents.setup.by_folder.values() for server in keys.stated(settings.path)]
    for document in checked:
        for reference in document.references(document.words):
            is_tied = reference.slot.launch is not None and not reference.key
            if is_tied or (reference.key and key_form(reference.key) not in declared):
                found = binder.servers(document, reference)
                others += (it for it in found if _is_shown_by(reference, it, binder))
    by_key: dict[tuple[str, str], Server] = {}
    for server in others:
        if key_form(server.key) not in declared or not server.key:
            by_key.setdefault((key_form(server.key), server.provider.id if server.provider else ""), server)
    return servers + list(by_key.values())


def servers_near(binder: Binder, document: Document, reference: Reference) -> list[Server]:
    """The servers whose tools a bare name in this file could mean."""
    providers = binder.survey.catalog.providers.values()
    reached = (binder.reach(document, reference.slot.scope, provider) for provider in providers if provider.watched)
    return [it.servers[0] for it in reached if it.strength == Strength.IN_USE]


def _is_shown_by(reference: Reference, server: Server, binder: Binder) -> bool:
    """A key counts as a server when it is spelled as only a server can be, or stands before its provider's tool."""
    if server.provider is None:
        return reference.spelling == "mcp__S__T"
    return server.provider.id in binder.survey.catalog.owners.get(reference.name, ())
