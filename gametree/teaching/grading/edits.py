"""Finds what a person typed into grades.csv, by comparing each row with the row as we wrote it.

The row's stamp says which writing that was. So a copy that stayed open during a regrade adds
what was typed into it, and undoes nothing.
"""

from copy import deepcopy

from gametree.teaching.grading.collecting import LITTER
from gametree.teaching.grading.first_release import OldFolder
from gametree.teaching.grading.ledger import Entry, Row, Work
from gametree.teaching.grading.sheet import STAMP, Sheet, checksum, digest_in
from gametree.teaching.grading.submissions import Submission
from gametree.teaching.grading.tables import as_cell, is_resaved, number

SUMS = ("score", "out_of", "total")
LASTING_FLAGS = ("blank ID", "another ", "unreadable", "time-out", "out of memory", "crash")


def take_edits(sheet: Sheet, entries: list[Entry], old: OldFolder) -> list[Entry]:
    """Updates and adds to the entries. Gives those on the sheet, in its order."""
    owners = _by_stamp(sheet, entries)
    for place, entry in owners.items():
        _merge(sheet, sheet.rows[place], entry)
    for columns in ("file", "student"), ("student",), ("file",), ():
        for place, row in enumerate(sheet.rows):
            if place not in owners and (found := _by_cells(row, columns, entries, owners)):
                owners[place] = found
                if _is_latest(sheet, row, found):
                    _merge(sheet, row | {STAMP: found.stamp}, found, whole=False)
                else:
                    _merge_unstamped(sheet, row, found)
    for place, row in enumerate(sheet.rows):
        if place not in owners:
            entry = _adopted(sheet, row, old, [other.file for other in entries])
            if not LITTER.search(entry.file) or entry.typed.keys() - set(entry.unsure):
                owners[place] = entry
                entries.append(entry)
    return [owners[place] for place in sorted(owners)]


def _by_stamp(sheet: Sheet, entries: list[Entry]) -> dict[int, Entry]:
    """A row that was copied, to add a student, has the stamp too: the closer one is meant."""
    places: dict[str, list[int]] = {}
    for place, row in enumerate(sheet.rows):
        places.setdefault(row.get(STAMP, ""), []).append(place)
    owners = {}
    for entry in entries:
        likeness = {
            place: [is_resaved(sheet.rows[place].get(c, ""), base.get(c, "")) for c in sheet.fixed]
            for stamp, base in entry.written.items()
            for place in places.get(stamp, [])
            if place not in owners
        }
        if likeness:
            owners[max(likeness, key=likeness.__getitem__)] = entry
    return owners


def _by_cells(
    row: Row, columns: tuple[str, ...], entries: list[Entry], owners: dict[int, Entry]
) -> Entry | None:
    """The one entry whose row once had these cells. With no columns, all cells must agree."""
    if not columns:
        columns = tuple(name for name, cell in row.items() if cell)
    if not all(map(row.get, columns)):
        return None
    taken = set(map(id, owners.values()))
    found = [
        entry
        for entry in entries
        if id(entry) not in taken
        and any(
            all(is_resaved(row[c], base.get(c, "")) for c in columns)
            for base in entry.written.values()
        )
    ]
    if len(found) > 1 and len(columns) > 1:
        return max(found, key=lambda entry: _most_shared(row, entry))
    return found[0] if len(found) == 1 else None


def _most_shared(row: Row, entry: Entry) -> int:
    return max(len(row.items() & base.items()) for base in entry.written.values())


def _is_latest(sheet: Sheet, row: Row, entry: Entry) -> bool:
    """With its stamp gone, the sums can still show that it is the row that we last wrote.
    They are too weak a sign to erase anything on, except an overruling."""
    fitting = [
        stamp
        for stamp, base in entry.written.items()
        if all(sheet.same(c, row.get(c, ""), base.get(c, "")) for c in ("file", "score", "total"))
    ]
    erases = any(row.get(column) == "" for column in entry.typed.keys() - entry.work.marks.keys())
    return fitting == [entry.stamp] and not entry.replaced and not erases


def _merge(sheet: Sheet, row: Row, entry: Entry, whole: bool = True) -> None:
    stamp = row[STAMP]
    base, last_read = entry.written[stamp], entry.read.get(stamp, entry.written[stamp])
    deleted = {c: "" for c in base if whole and c not in row and c not in sheet.ours}
    for column, cell in (row | deleted).items():
        was, held = base.get(column, ""), entry.typed.get(column, "")
        seen = last_read.get(column, "")
        if column == STAMP or sheet.same(column, cell, seen):
            continue
        if sheet.same(column, cell, was):  # either typed back, or a copy from before the typing
            if held and not sheet.same(column, cell, held):
                entry.note(f"an older copy was saved: check {column}")
        elif column == "status":
            _edit_status(entry, cell, was, digest_in(row))
        else:
            if held and not any(sheet.same(column, text, held) for text in (was, seen, cell)):
                entry.note(f"an older copy was saved: check {column}")
                if column in sheet.ours:
                    entry.note(f"{column} was {held}")
                if not cell:
                    continue
            _type(entry, column, cell, digest_in(row))
            if stamp == entry.stamp and sheet.same(column, cell, entry.work.marks.get(column, "")):
                _type(entry, column, "", "")  # our own mark was typed back
            if column == "total" and _is_resummed(sheet, row, base):
                _type(entry, column, "", "")
    entry.read[stamp] = base | row | deleted


def _is_resummed(sheet: Sheet, row: Row, base: Row) -> bool:
    """Whether marks were typed and the total brought into line, by hand or by a formula."""
    terms = [*sheet.parts, "adjustment"]
    cells = {column: row.get(column, base.get(column, "")) for column in terms}
    total = sum(number(cell) or 0 for cell in cells.values())
    changed = any(not sheet.same(c, cell, base.get(c, "")) for c, cell in cells.items())
    return changed and sheet.same("total", row["total"], as_cell(total))


def _type(entry: Entry, column: str, cell: str, digest: str) -> None:
    entry.unsure = [name for name in entry.unsure if name != column]
    if cell:
        entry.typed[column], entry.typed_for[column] = cell, digest
    else:
        entry.typed.pop(column, None)
        entry.typed_for.pop(column, None)


def _edit_status(entry: Entry, cell: str, was: str, digest: str) -> None:
    """Deleting a note says that it has been dealt with. Words that are added become a note."""
    entry.notes = [note for note in entry.notes if note in cell or note not in was]
    if "resubmitted" in was and "resubmitted" not in cell:
        entry.typed_for = dict.fromkeys(entry.typed, digest)
    for words in map(str.strip, cell.split(";")):
        if words not in was and words.casefold() != "ok":
            entry.note(words)


def _merge_unstamped(sheet: Sheet, row: Row, entry: Entry) -> None:
    """The row's age is unknown, so only what we never wrote there counts as typed."""
    latest = entry.written.get(entry.stamp, {})
    for column, cell in row.items():
        if column in (STAMP, "status") or sheet.same(column, cell, latest.get(column, "")):
            continue
        earlier = (base.get(column, "") for base in entry.written.values())
        if not cell or any(sheet.same(column, cell, text) for text in earlier):
            if column not in SUMS and (cell or column in entry.typed):
                entry.note(f"a row with no stamp was saved: check {column}")
        elif column not in SUMS or column == "total" and not _adds_up(sheet, row):
            if held := entry.typed.get(column):
                entry.note(f"a row with no stamp was saved: check {column}")
                if column in sheet.ours:
                    entry.note(f"{column} was {held}")
            _type(entry, column, cell, entry.work.digest)
            if entry.replaced or column in entry.work.marks:
                entry.note(f"a row with no stamp was saved: check {column}")


def _adopted(sheet: Sheet, row: Row, old: OldFolder, taken: list[str]) -> Entry:
    """A row that was added by hand, or written by release 1.0, or whose ledger is lost."""
    cells = {column: cell for column, cell in row.items() if cell and column != STAMP}
    entry = Entry(Work(Submission("")), written={"adopted": dict(cells)})
    status, file = cells.pop("status", ""), cells.get("file", "")
    is_copy = file in taken and any(
        other is not row and other.get(STAMP) == row.get(STAMP) != "" for other in sheet.rows
    )
    if file and (status or "out_of" in cells) and not (is_copy and STAMP in row):
        entry.work = _recalled(row, old)
        automatic = {p.name: row.get(p.name, "") for p in sheet.assignment.parts if not p.written}
        if row.get(STAMP, "").endswith(checksum(automatic)):
            entry.work.marks = automatic
        cells = _not_ours(sheet, cells, entry.work, old.totals.get(entry.file, ""))
        entry.unsure = [name for name in automatic if name not in entry.work.marks]
        entry.notes = [flag for flag in status.split("; ") if flag.startswith("resubmitted")]
        entry.written["adopted from"] = entry.written["adopted"] | entry.work.marks
    elif is_copy:
        cells = {k: v for k, v in cells.items() if k != "total" or not _adds_up(sheet, row)}
        cells.pop("score", None)
    elif status not in ("", "ok", "added by hand"):
        entry.note(status)
    entry.typed, entry.typed_for = cells, dict.fromkeys(cells, entry.work.digest)
    return entry


def _recalled(row: Row, old: OldFolder) -> Work:
    files = [file for file in old.works if is_resaved(row["file"], file)]
    if len(files) > 1:
        students = {file: old.works[file].submission.id for file in files}
        files = [f for f in files if is_resaved(row.get("student", ""), students[f])]
    known = len(files) == 1 and not row.get(STAMP)
    work = deepcopy(old.works[files[0]]) if known else Work(Submission(row["file"]))
    work.digest, submission = digest_in(row), work.submission
    flags = row.get("status", "").split("; ")
    submission.flags = [flag for flag in flags if flag.startswith(LASTING_FLAGS)]
    submission.gradable = not any(f.startswith(("unreadable", "another a")) for f in flags)
    nameless = any(flag.startswith(("blank ID", "unreadable")) for flag in flags)
    submission.id = "" if nameless else submission.id or row.get("student", "")
    return work


def _not_ours(sheet: Sheet, cells: Row, work: Work, total: str) -> Row:
    ours = work.marks | {"student": work.submission.student, "file": work.submission.file}
    ours["total"] = cells.get("total", "") if _adds_up(sheet, cells) and not total else total
    return {
        column: cell
        for column, cell in cells.items()
        if column not in ("score", "out_of") and not sheet.same(column, cell, ours.get(column, ""))
    }


def _adds_up(sheet: Sheet, row: Row) -> bool:
    """Whether the total is one that we may have written, before or after marks were typed."""
    mark = {column: number(row.get(column, "")) or 0 for column in sheet.marks}
    written = sum(mark[part.name] for part in sheet.assignment.parts if part.written)
    sums = mark["score"], mark["score"] + written, sum(mark[name] for name in sheet.parts)
    return as_cell(mark["total"]) in {as_cell(s + a) for s in sums for a in (0, mark["adjustment"])}
