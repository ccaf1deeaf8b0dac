"""`gametree site`: the course as static pages, for any web host."""

import argparse
import sys
from pathlib import Path
from typing import Any

from gametree.errors import GametreeError
from gametree.teaching.init_command import COURSE
from gametree.teaching.site.folder import SiteFolder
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
