"""Packages warptune, and builds the example project against it, away from the checkout."""

import os
import shutil
import subprocess
from pathlib import Path

PROJECT = Path(__file__).parents[1]


def call(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def make_deb(folder):
    """The package that WARPTUNE_DEB names, or else a new one from the build."""
    if "WARPTUNE_DEB" in os.environ:
        return Path(os.environ["WARPTUNE_DEB"]).resolve()
    build = Path(os.environ.get("WARPTUNE_BUILD", PROJECT / "build")).resolve()
    call("cpack", "-B", folder, cwd=build)
    return next(folder.glob("warptune_*.deb"))


def unpack(deb, folder):
    """The prefix that the package's files are under."""
    call("dpkg", "-x", deb, folder)
    return folder / "usr"


def copy_example(prefix, folder):
    return shutil.copytree(prefix / "share/doc/warptune/docs/example", folder / "example")


def configure(example, *definitions, **options):
    return call("cmake", "-S", example, "-B", example / "build", *(f"-D{text}" for text in definitions), **options)
