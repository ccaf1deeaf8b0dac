"""The folder that a site goes into. Only what an earlier build wrote is replaced or removed."""

from collections.abc import Iterable
from pathlib import Path

from gametree.errors import GametreeError
from gametree.teaching.files import replace_file
from gametree.teaching.manifest import Manifest


class SiteFolder:
    def __init__(self, path: Path) -> None:
        if path.is_file():
            raise GametreeError(f"{path} is a file. Give --out a folder.")
        self.path, self.manifest = path, Manifest(path, ".gametree-site")

    def intact(self, names: Iterable[str]) -> dict[str, bytes]:
        """Return the named files, if an earlier build left them all, and otherwise none."""
        if not all(map(self.manifest.is_intact, names)):
            return {}
        return {name: (self.path / name).read_bytes() for name in names}

    def write(self, files: dict[str, bytes]) -> None:
        for name, content in files.items():
            if self.manifest.is_in_the_way(name, content):
                raise GametreeError(
                    f"{self.path / name} is in the way: gametree did not write it, or it has been "
                    "edited since. Nothing was written. Move it, or give --out another folder."
                )
        ours = set(filter(self.manifest.is_intact, self.manifest.names))
        # What is left of others' files is already as we would write it, and stays theirs.
        files = {n: c for n, c in files.items() if n in ours or not (self.path / n).exists()}
        self.manifest.save(files, keep_earlier=True)
        for name in ours - files.keys():
            if ".." not in Path(name).parts and not Path(name).anchor:
                (self.path / name).unlink()
        for name, content in files.items():
            replace_file(self.path / name, content)
        self.manifest.save(files, keep_earlier=False)
