"""Wheels repacked from the test environment's own packages, so that installing Upseam needs no index."""

import zipfile
from importlib.metadata import distribution

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

INSTALLER_FILES = ("INSTALLER", "REQUESTED", "direct_url.json", "RECORD")


def fill(folder, requirements):
    seen = set()
    queue = [Requirement(text) for text in requirements]
    for requirement in queue:
        name = canonicalize_name(requirement.name)
        if name not in seen and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
            seen.add(name)
            installed = distribution(name)
            repack(installed, folder / f"{name.replace('-', '_')}-{installed.version}-py3-none-any.whl")
            queue += map(Requirement, installed.requires or [])


def repack(installed, target):
    record = next(file for file in installed.files if file.name == "RECORD")
    files = [
        file
        for file in installed.files
        if file.parts[0] != ".." and file.suffix != ".pyc"
        if not (file.parent == record.parent and file.name in INSTALLER_FILES)
    ]
    with zipfile.ZipFile(target, "w", strict_timestamps=False) as wheel:
        for file in files:
            wheel.write(file.locate(), str(file))
        wheel.writestr(str(record), "".join(f"{file},,\n" for file in [*files, record]))
