"""`gametree site`: the course as static pages, for any web host.

Only what an earlier build wrote is replaced or removed.
"""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from gametree.errors import GametreeError
from gametree.teaching.files import Manifest, replace_file
from gametree.teaching.init_command import COURSE
from gametree.teaching.site.packages import PACKAGES, fetch
from gametree.tracing.wording import plural


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "site",
        help="write the lessons as a static web site",
        description="Write the lessons as web pages, with their saved outputs. In a folder that "
        "has notebooks/, these are your lessons; anywhere else, they are gametree's own.",
    )
    parser.set_defaults(run=run)
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the site's folder")


def run(given: argparse.Namespace) -> None:
    from gametree.teaching.site.pages import Site  # slow to load, and no other command needs it

    course = Path.cwd() if Path("notebooks").is_dir() else COURSE
    if (course / "notebooks").is_relative_to(given.out.resolve()):
        raise GametreeError(f"{given.out} holds the course itself. Try --out site.")
    site, folder = Site(course), SiteFolder(given.out)
    for package in PACKAGES:
        try:
            site.files |= folder.intact(package.paths) or fetch(package)
        except GametreeError as error:
            site.warnings.append(f"{package.name} is missing, so {package.loss}. {error}")
    site.build()
    folder.write(site.files)
    lessons = plural(len(site.lessons), "lesson")
    print(f"Wrote {lessons} from {course / 'notebooks'}. Open {given.out / 'index.html'}.")
    for warning in dict.fromkeys(site.warnings):
        print(f"gametree: {warning}", file=sys.stderr)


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
