"""Finds the submitted files in a folder or a zip. Nothing is unpacked to disk or changed."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from time import mktime
from zipfile import ZipFile, is_zipfile

from gametree.errors import GametreeError
from gametree.teaching.grading.notebooks import Cell, cells_of, python_version_of

MOST_FILE_BYTES, MOST_ZIP_BYTES, MOST_FILES = 50_000_000, 1_000_000_000, 10_000
LITTER = re.compile(
    r"(^|/)(\.ipynb_checkpoints/|__MACOSX/|__pycache__/|\.git/|\.virtual_documents/|\._|\.~|~\$"
    r"|(\.DS_Store|(eh)?Thumbs\.db|desktop\.ini|\.directory|\.git\w+|Icon\r)$)|:Zone\.Identifier$",
    re.IGNORECASE,
)
ESCAPES = re.compile(r"^[/\\]|^[A-Za-z]:|(^|[/\\])\.\.([/\\]|$)")


@dataclass
class Upload:
    file: str  # its path within the submissions
    cells: list[Cell]
    fault: str = ""  # why it cannot be read
    digest: str = ""  # tells one file from another of the same name
    modified: float = 0
    python: tuple[int, ...] = ()  # the version that the student ran, if the notebook says


def collect(submissions: Path, out: Path) -> list[Upload]:
    if submissions.is_dir():
        if submissions.resolve().is_relative_to(out.resolve()):
            raise GametreeError("--out may not hold the submissions. Choose a folder of its own.")
        uploads = list(_from_folder(submissions, out.resolve()))
    elif not submissions.exists():
        raise GametreeError(f"There is no folder or zip {submissions}. Check its name.")
    elif is_zipfile(submissions):
        uploads = list(_from_zip(submissions, ""))
    elif submissions.suffix == ".ipynb":
        uploads = [_upload(submissions.name, submissions.read_bytes(), submissions.stat().st_mtime)]
    else:
        raise GametreeError(f"{submissions} is not a folder or a whole zip. Download it again.")
    if not uploads:
        raise GametreeError(f"There are no files in {submissions}.")
    seen: set[str] = set()
    for upload in uploads:
        while upload.file in seen:  # a zip can hold one name twice
            upload.file += " (again)"
        seen.add(upload.file)
        upload.digest = upload.digest or _digest(upload.file.encode(errors="replace"))
    return sorted(uploads, key=lambda upload: upload.file)


def _from_folder(folder: Path, out: Path) -> Iterator[Upload]:
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
        if path.is_dir() or LITTER.search(name) or path.resolve().is_relative_to(out):
            continue
        if not path.is_file():
            yield Upload(name, [], "it is not a plain file")
            continue
        try:
            with path.open("rb") as file:
                yield from _opened(name, file.read(MOST_FILE_BYTES + 1), path.stat().st_mtime)
        except OSError as error:
            yield Upload(name, [], str(error.strerror))


def _from_zip(source: Path | BytesIO, inside: str) -> Iterator[Upload]:
    try:
        archive = ZipFile(source)
    except Exception as error:  # zipfile raises many kinds
        raise GametreeError(f"The zip is damaged: {error}. Download it again.") from None
    with archive:
        members = archive.infolist()
        for member in members:
            if ESCAPES.search(member.filename):
                raise GametreeError(f"The zip is refused: {member.filename!r} leaves its folder.")
        most = MOST_FILE_BYTES if inside else MOST_ZIP_BYTES
        if len(members) > MOST_FILES or sum(member.file_size for member in members) > most:
            raise GametreeError(
                f"The zip is refused: it is past the limit of {most // 10**6:,} MB unpacked and "
                f"{MOST_FILES:,} files. Unpack it yourself, and give the folder."
            )
        for member in members:
            name = inside + member.filename.replace("\\", "/")
            if name.endswith("/") or LITTER.search(name):
                continue
            try:
                with archive.open(member) as file:
                    data = file.read(MOST_FILE_BYTES + 1)
            except Exception:  # each decompressor has errors of its own
                yield Upload(name, [], "it is damaged or encrypted in the zip")
            else:
                modified = mktime((*member.date_time, 0, 0, -1))
                yield from (
                    [_upload(name, data, modified)] if inside else _opened(name, data, modified)
                )


def _opened(name: str, data: bytes, modified: float) -> list[Upload]:
    """A student may hand in a zip of their own, which is opened too."""
    if not name.lower().endswith(".zip"):
        return [_upload(name, data, modified)]
    try:
        return list(_from_zip(BytesIO(data), f"{name}/")) or [Upload(name, [], "the zip is empty")]
    except GametreeError as error:
        return [Upload(name, [], str(error))]


def _upload(name: str, data: bytes, modified: float) -> Upload:
    digest = _digest(data)
    if len(data) > MOST_FILE_BYTES:
        return Upload(name, [], f"it is over {MOST_FILE_BYTES // 10**6} MB", digest, modified)
    try:
        notebook = json.loads(data, strict=False)
        return Upload(name, cells_of(notebook), "", digest, modified, python_version_of(notebook))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return Upload(name, [], "it is not a whole notebook", digest, modified)


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:10]
