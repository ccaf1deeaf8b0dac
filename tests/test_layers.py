import ast
import sys
from pathlib import Path

import gametree as gt

PACKAGE = Path(gt.__file__).parent
LAYERS = [
    {"errors", "confinement"},
    {"decimals"},
    {"checks"},
    {"games", "paths"},
]
LAYERS += [
    {"algorithms"},
    {"notation"},
    {"tracing"},
    {"tournaments"},
    {"views"},
    {"tutor"},
    {"teaching"},
]
RANK = {name: rank for rank, layer in enumerate(LAYERS) for name in layer}


def imports():
    for file in PACKAGE.rglob("*.py"):
        folder = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield folder, node.module.split(".")
            elif isinstance(node, ast.Import):
                yield from ((folder, alias.name.split(".")) for alias in node.names)


def test_imports_run_one_way():
    backward = {
        (folder, module[1])
        for folder, module in imports()
        if folder in RANK and module[0] == "gametree" and len(module) > 1
        if module[1] != folder and RANK[module[1]] >= RANK[folder]
    }
    assert backward == set()


def test_games_and_paths_need_only_the_standard_library():
    used = {module[0] for folder, module in imports() if folder in ("games", "paths")}
    assert used - sys.stdlib_module_names <= {"gametree", "chess"}


def test_no_module_is_named_like_a_public_function():
    assert {file.stem for file in PACKAGE.rglob("*.py")}.isdisjoint(gt.__all__)


def test_every_public_name_loads():
    assert [name for name in gt.__all__ if not hasattr(gt, name)] == []


def test_every_folder_has_its_place_in_the_layers():
    assert {folder for folder, _ in imports()} - set(RANK) <= {"__init__", "__main__"}
