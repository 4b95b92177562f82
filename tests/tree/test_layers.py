"""The folders of tuner/ form rows, and each outside library has one folder that uses it."""

import re
from pathlib import Path

import pytest

TUNER = Path(__file__).resolve().parents[2] / "tuner"
ROWS = [
    {"model", "expr", "stats", "process"},
    {"sweep", "space", "variant", "compile", "gpu", "store", "verdict"},
    {"search", "evaluate", "emit"},
    {"tuning"},
    {"cli"},
]
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders}
SOLE_USERS = {
    r"#include <iniparser": "sweep/",
    r"#include <nvrtc": "compile/",
    r"#include <cuda(Typedefs)?\.h": "gpu/",
    r"#include <sqlite3": "store/",
    r"#include <mpi": "process/mpi/",
    r"\bstdout\b|\b(v?printf|puts|putchar|g_print|g_printf|_?exit|_Exit)\(": "cli/",
}
COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.DOTALL)

SOURCES = {
    path.relative_to(TUNER).as_posix(): path.read_text()
    for path in TUNER.rglob("*.[ch]")
    if "resources" not in path.relative_to(TUNER).parts
}


def test_every_folder_has_a_row():
    assert {name.split("/")[0] for name in SOURCES} == set(ROW_OF)


def test_includes_go_only_to_lower_rows():
    against = [
        f"{name} includes {used}/"
        for name, text in SOURCES.items()
        for used in re.findall(r'^#include "(?:\.\./)*(\w+)/', text, re.MULTILINE)
        if not name.startswith(f"{used}/") and ROW_OF[used] >= ROW_OF[name.split("/")[0]]
    ]
    assert against == []


@pytest.mark.parametrize(("pattern", "folder"), SOLE_USERS.items())
def test_sole_users(pattern, folder):
    users = [name for name, text in SOURCES.items() if re.search(pattern, COMMENT_OR_LITERAL.sub("", text))]
    assert users
    assert [name for name in users if not name.startswith(folder)] == []
