"""Keeping a project current while its files change, at the cost of what the change can affect."""

from upseam_core.documents import Documents
from upseam_core.errors import Unreadable
from upseam_core.footprint import footprint
from upseam_core.project import Project
from upseam_core.settings_files import is_settings_file


def apply_update(project: Project, path: str, data: bytes | None) -> bool:
    documents = project.documents
    if is_settings_file(path) or path in documents.setup.inputs:
        return _reload_settings(project, path, data)
    old = documents.get(path)
    before = footprint(old)
    _set_overlay(documents, path, data)
    # Only git knows whether a new file is ignored, so the listing is asked for again.
    exists = _exists(documents, path)
    relist = (data is None and (path in documents.types) != exists and bool(documents.type_of(path))) or path.endswith(
        ".gitignore"
    )
    listed_before = set(documents.types) if relist else None
    documents.forget(path, relist)
    new = documents.get(path)
    if project.editing and new and new.is_config and not new.outline.entries and new.problem and old:
        new.stand_in(old.outline.entries)
    moved = listed_before is not None and listed_before != set(documents.types)
    affects_others = footprint(new) != before or (moved and path.endswith(".gitignore"))
    if affects_others or moved:
        project.forget_findings()
    else:
        project.forget_findings(path)
    return affects_others


def _reload_settings(project: Project, path: str, data: bytes | None) -> bool:
    old = project.documents
    before = old.setup
    _set_overlay(old, path, data)
    new = old.renewed(before.by_folder if project.editing else {})
    has_team = any(settings.providers for setup in (before, new.setup) for settings in setup.by_folder.values())
    if not has_team and (new.setup.by_folder, new.setup.problems) == (before.by_folder, before.problems):
        return False
    project.documents = new
    project.forget_findings()
    return True


def _set_overlay(documents: Documents, path: str, data: bytes | None) -> None:
    if data is None:
        documents.overlays.pop(path, None)
    else:
        documents.overlays[path] = data


def _exists(documents: Documents, path: str) -> bool:
    try:
        return documents.read(path) is not None
    except Unreadable:
        return True
