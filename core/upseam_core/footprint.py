"""What one file contributes to the findings of other files. While that stays the same, they need no second look."""

from upseam_core.document import Document

_NOTHING: tuple[object, ...] = ((), frozenset(), None, frozenset())


def footprint(document: Document | None) -> tuple[object, ...]:
    if document is None:
        return _NOTHING
    reading = document.outline
    is_shared = document.is_config or document.type.files.reader in ("workflow", "compiled-workflow")
    references = document.references(document.words)
    # Neither source code nor a bare name in running text is ever evidence of a server.
    telling = [] if document.type.files.format == "code" else [it for it in references if it.key or not it.setting]
    has_guards = any(it.slot.role == "blocks" for it in references)
    return (
        (*(reading.entries if is_shared else ()), *reading.commands),
        reading.defines,
        # Other files' findings point at a dead guard's line, and depend on all that decides whether it is dead.
        document.data if has_guards else None,
        frozenset((it.key, it.name, it.spelling, it.slot.launch, bool(it.setting)) for it in telling),
    )
