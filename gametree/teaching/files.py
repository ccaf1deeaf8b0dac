"""Writing files."""

from pathlib import Path
from threading import get_ident


def replace_file(path: Path, content: str | bytes, encoding: str = "utf-8") -> None:
    """Whole or not at all, so that an interruption leaves the old file as it was."""
    data = content.encode(encoding, errors="replace") if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{get_ident()}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
