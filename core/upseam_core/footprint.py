"""What one file contributes to the findings of other files. While that stays the same, they need no second look."""

from upseam_core.document import Document

_NOTHING: tuple[object, ...] = ((), frozenset(), (), frozenset())


def footprint(document: Document | None) -> tuple[object, ...]:
    if document is None:
        return _NOTHING
    is_code = document.type.files.format == "code"
    reading = document.outline
    shared = document.is_config or document.type.files.reader in ("workflow", "compiled-workflow")
    references = [] if is_code else document.references(document.words)
    # A bare name in running text is never evidence of a server.
    uses = {
        (it.key, it.name, it.spelling, it.slot.role, bool(it.setting)) for it in references if it.key or not it.setting
    }
    guards = [it.name for it in document.listed if it.slot.role == "blocks"]
    return (
        (*(reading.entries if shared else ()), *reading.commands),
        reading.defines,
        (*guards, document.text.count("upseam:")) if guards else (),
        frozenset(uses),
    )
