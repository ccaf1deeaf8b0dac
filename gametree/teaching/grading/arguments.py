"""The arguments of every command that reads a class's submissions."""

from argparse import ArgumentParser
from pathlib import Path


def add_class_arguments(parser: ArgumentParser, name_help: str) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help=name_help)
    add("submissions", metavar="SUBMISSIONS", type=Path, help="a folder or a zip")
    add("--out", metavar="DIR", type=Path, required=True, help="the folder for the results")
    add("--source", metavar="DIR", type=Path, default=Path("solutions"), help="default: solutions")
    add("--roster", metavar="FILE", type=Path, help="the class's CSV, from Canvas or Moodle")
