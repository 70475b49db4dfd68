"""The catalog and the project that a command works with."""

from upseam_core.catalog.store import Catalog, load_catalog
from upseam_core.listing import PendingPaths
from upseam_core.project import Project
from upseam_core.settings import OWN_FILE
from upseam_core.trees import HomeTree, WorkTree
from upseam_hook.area import Area, area_of
from upseam_hook.terminal import warn


def open_catalog(choice: str) -> Catalog:
    return load_catalog(bundled_only=choice == "bundled")


def open_project(area: Area, catalog: Catalog, listing: PendingPaths | None = None) -> Project:
    return Project(WorkTree(area.root, listing), catalog, HomeTree(), may_fork=True)


def open_home(catalog: Catalog) -> Project:
    return Project(HomeTree(), catalog)


def project_here(choice: str) -> tuple[Project, Area]:
    area = area_of([])
    project = open_project(area, open_catalog(choice))
    project.findings(OWN_FILE)  # raises for invalid settings, whose pins and servers would otherwise go missing unseen
    return project, area


def show_notices(catalog: Catalog) -> None:
    for notice in catalog.notices:
        warn(notice)
