"""The files of one tree that Upseam reads, each loaded once, with an editor's unsaved text laid over them."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from upseam_core.binding.launches import Recogniser
from upseam_core.catalog.store import Catalog
from upseam_core.clients.classify import classify
from upseam_core.clients.model import FileType
from upseam_core.clients.table import ANY_CLIENT, INCLUDED
from upseam_core.document import Document
from upseam_core.errors import Unreadable
from upseam_core.settings import Settings
from upseam_core.settings_files import Setup, is_settings_file, load_setup
from upseam_core.text import refuse_utf16
from upseam_core.trees import MAX_FILE_BYTES, Tree, too_large
from upseam_core.vocabulary import Vocabulary

_INCLUDED = FileType(ANY_CLIENT, INCLUDED, "")


class Documents:
    def __init__(
        self, tree: Tree, catalog: Catalog, overlays: dict[str, bytes], last_settings: Mapping[str, Settings] = {}
    ) -> None:
        self.tree, self.overlays = tree, overlays
        self._base_catalog, self._last_settings = catalog, last_settings
        self._loaded: dict[str, Document | None] = {}

    @cached_property
    def setup(self) -> Setup:
        return load_setup(self._listed, self.read, self._base_catalog, self._last_settings)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.setup.catalog)

    @cached_property
    def recogniser(self) -> Recogniser:
        return Recogniser(self.setup.catalog)

    @cached_property
    def types(self) -> dict[str, FileType]:
        type_of = self.type_of if any(it.include for it in self.setup.by_folder.values()) else classify
        return {path: found for path in self._listed if (found := type_of(path))}

    def renewed(self, last_settings: Mapping[str, Settings]) -> "Documents":
        return Documents(self.tree, self._base_catalog, self.overlays, last_settings)

    def share_setup(self, other: "Documents") -> None:
        """Take over what follows from the settings, from a tree whose settings are known to be the same."""
        self.setup, self.vocabulary, self.recogniser = other.setup, other.vocabulary, other.recogniser

    def read(self, path: str) -> bytes | None:
        data = self.overlays.get(path)
        if data is not None and len(data) > MAX_FILE_BYTES:
            raise too_large()
        return self.tree.read(path) if data is None else data

    def type_of(self, path: str) -> FileType | None:
        found = classify(path)
        is_open = not found or found.files.reader == "any-markdown"
        return _INCLUDED if is_open and self.setup.nearest(path).includes(path) else found

    def get(self, path: str) -> Document | None:
        """None also for a file whose bytes show that it cannot matter; nothing of such a file is kept."""
        if path not in self._loaded:
            self._loaded[path] = self._load(path, always=False)
        return self._loaded[path]

    def open(self, path: str) -> Document | None:
        """The document even if it holds no known name."""
        return self.get(path) or self._load(path, always=True)

    def each(self, paths: Iterable[str]) -> list[Document]:
        return [document for path in paths if (document := self.get(path))]

    def is_loaded(self, path: str) -> bool:
        return path in self._loaded

    def forget(self, path: str, relist: bool) -> None:
        self._loaded.pop(path, None)
        if relist:
            for name in ("_listed", "types"):
                self.__dict__.pop(name, None)

    @cached_property
    def _listed(self) -> list[str]:
        listed = self.tree.paths()
        unsaved = [path for path in self.overlays if is_settings_file(path) and path not in listed]
        return [*listed, *unsaved]

    def _load(self, path: str, always: bool) -> Document | None:
        file_type = self.__dict__.get("types", {}).get(path) or self.type_of(path)
        if not file_type:
            return None
        problem = None
        try:
            data = self.read(path)
            if data is None:
                return None
            refuse_utf16(data)
        except Unreadable as error:
            data, problem = b"", error.with_traceback(None)
        is_code = file_type.files.format == "code"
        if is_code and not always and not self.vocabulary.could_be_mcp_code(data):
            return None
        document = Document(path, file_type, data, self.vocabulary, self.recogniser)
        document.problem = problem
        may_matter = always or problem or file_type.files.format != "prose" or document.words
        return document if may_matter else None
