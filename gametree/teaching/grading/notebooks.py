"""Finds the notebooks in a folder or a zip, and reads them as plain data. Nothing is unpacked to
disk or changed, and whatever does not stop a notebook being read is forgiven."""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from time import mktime
from typing import Any, NamedTuple
from zipfile import ZipFile, is_zipfile

from gametree.errors import GametreeError

MOST_FILE_BYTES, MOST_ZIP_BYTES, MOST_FILES = 50_000_000, 1_000_000_000, 10_000
LITTER = re.compile(
    r"(^|/)(\.ipynb_checkpoints/|__MACOSX/|__pycache__/|\.git/|\.virtual_documents/|\._|\.~|~\$"
    r"|(\.DS_Store|(eh)?Thumbs\.db|desktop\.ini|\.directory|\.git\w+|Icon\r)$)|:Zone\.Identifier$",
    re.IGNORECASE,
)
ESCAPES = re.compile(r"^[/\\]|^[A-Za-z]:|(^|[/\\])\.\.([/\\]|$)")


class NotebookCell(NamedTuple):
    id: str  # nbgrader's, or else Jupyter's, or else ''
    is_code: bool
    source: str


def cells_of(notebook: Any) -> list[NotebookCell]:
    cells = []
    for cell in notebook["cells"]:
        source = "".join(cell.get("source") or "").replace("\r\n", "\n").strip("\n").rstrip()
        role = (cell.get("metadata") or {}).get("nbgrader") or {}
        name = str(role.get("grade_id") or cell.get("id") or "")
        cells.append(NotebookCell(name, cell.get("cell_type") == "code", source))
    return cells


def python_version_of(notebook: Any) -> tuple[int, ...]:
    """Return the Python that last ran it, such as (3, 12), or () if it does not say."""
    match notebook:
        case {"metadata": {"language_info": {"version": str(version)}}}:
            return tuple(map(int, re.findall(r"\d{1,3}", version)[:2]))
    return ()


def literal_assignments(found: list[ast.stmt]) -> Iterator[tuple[str, str | None]]:
    """Yield each `name = value`, with the value's code if it is a literal, and otherwise None."""
    for statement in found:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value) if (
                value
            ):
                try:
                    ast.literal_eval(value)
                    yield name, ast.unparse(value)
                except (ValueError, TypeError, RecursionError):
                    yield name, None


@dataclass
class SubmittedFile:
    file: str  # its path within the submissions
    cells: list[NotebookCell]
    fault: str = ""  # why it cannot be read
    digest: str = ""  # tells one file from another of the same name
    modified: float = 0
    python: tuple[int, ...] = ()  # the version that the student ran, if the notebook says


def collect(submissions: Path, out: Path) -> list[SubmittedFile]:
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


def _from_folder(folder: Path, out: Path) -> Iterator[SubmittedFile]:
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
        if path.is_dir() or LITTER.search(name) or path.resolve().is_relative_to(out):
            continue
        if not path.is_file():
            yield SubmittedFile(name, [], "it is not a plain file")
            continue
        try:
            with path.open("rb") as file:
                yield from _opened(name, file.read(MOST_FILE_BYTES + 1), path.stat().st_mtime)
        except OSError as error:
            yield SubmittedFile(name, [], str(error.strerror))


def _from_zip(source: Path | BytesIO, inside: str) -> Iterator[SubmittedFile]:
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
                yield SubmittedFile(name, [], "it is damaged or encrypted in the zip")
            else:
                modified = mktime((*member.date_time, 0, 0, -1))
                yield from (
                    [_upload(name, data, modified)] if inside else _opened(name, data, modified)
                )


def _opened(name: str, data: bytes, modified: float) -> list[SubmittedFile]:
    """Return the file, or the files inside it if the student handed in a zip."""
    if not name.lower().endswith(".zip"):
        return [_upload(name, data, modified)]
    try:
        return list(_from_zip(BytesIO(data), f"{name}/")) or [
            SubmittedFile(name, [], "the zip is empty")
        ]
    except GametreeError as error:
        return [SubmittedFile(name, [], str(error))]


def _upload(name: str, data: bytes, modified: float) -> SubmittedFile:
    digest = _digest(data)
    if len(data) > MOST_FILE_BYTES:
        return SubmittedFile(
            name, [], f"it is over {MOST_FILE_BYTES // 10**6} MB", digest, modified
        )
    try:
        notebook = json.loads(data, strict=False)
        return SubmittedFile(
            name, cells_of(notebook), "", digest, modified, python_version_of(notebook)
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return SubmittedFile(name, [], "it is not a whole notebook", digest, modified)


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:10]
