"""The folder that a site goes into. Only what an earlier build wrote is replaced or removed."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from gametree.errors import GametreeError
from gametree.teaching.files import replace_file

RECORD = ".gametree-site"  # a line for each file written: its hash, a space, and its name


class SiteFolder:
    def __init__(self, path: Path) -> None:
        if path.is_file():
            raise GametreeError(f"{path} is a file. Give --out a folder.")
        self.path, record = path, path / RECORD
        self.written = set(record.read_text("utf-8").splitlines() if record.exists() else ())

    def intact(self, names: Iterable[str]) -> dict[str, bytes]:
        """The named files, if an earlier build left them all, and otherwise none."""
        if not all(map(self._is_ours, names)):
            return {}
        return {name: (self.path / name).read_bytes() for name in names}

    def write(self, files: dict[str, bytes]) -> None:
        for name, content in files.items():
            self._require_room(name, content)
        # What is left of others' files is already as we would write it, and stays theirs.
        files = {n: c for n, c in files.items() if self._is_ours(n) or not (self.path / n).exists()}
        entries = {_entry(name, content) for name, content in files.items()}
        self._record(self.written | entries)  # first, so that an interrupted build can be redone
        for name in {entry.partition(" ")[2] for entry in self.written} - files.keys():
            if ".." not in Path(name).parts and not Path(name).anchor and self._is_ours(name):
                (self.path / name).unlink()
        for name, content in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(content)
        self._record(entries)

    def _require_room(self, name: str, content: bytes) -> None:
        file = self.path / name
        if file.exists() and not self._is_ours(name) and file.read_bytes() != content:
            raise GametreeError(
                f"{file} is in the way: gametree did not write it, or it has been edited since. "
                "Nothing was written. Move it, or give --out another folder."
            )

    def _is_ours(self, name: str) -> bool:
        file = self.path / name
        return file.is_file() and _entry(name, file.read_bytes()) in self.written

    def _record(self, entries: set[str]) -> None:
        replace_file(self.path / RECORD, "\n".join(sorted(entries)))


def _entry(name: str, content: bytes) -> str:
    return f"{sha256(content).hexdigest()} {name}"
