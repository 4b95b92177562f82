"""Runs the real binary. Under cli/ it meets the stand-in driver, and under gpu/ the machine's own."""

import json
import os
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("WARPTUNE_BUILD", PROJECT / "build")).resolve()


def under_mpirun(command, ranks):
    """`ranks` has each one's own environment, in which "folder" is where it runs. They talk over loopback."""
    words = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "pml", "ob1", "--mca", "btl", "self,tcp"]
    words += ["--mca", "btl_tcp_if_include", "lo"]
    # Open MPI leaks, and only process_cluster_test can afford to tell its leaks from ours.
    common = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}
    for rank in ranks:
        variables = [f"{name}={value}" for name, value in (common | rank).items() if name != "folder"]
        words += ["-n", "1", "env", "-C", str(rank.get("folder", ".")), *variables, *command, ":"]
    return words[:-1]


class Warptune:
    """Call it with a command's words. `status` is the exit status to insist on, or None for any."""

    binary = BUILD / "warptune"
    project = PROJECT

    def __init__(self, folder, env):
        self.folder = folder
        self.env = env

    def start(self, *words, env=None, prefix=(), ranks=None, **options):
        command = [*map(str, prefix), str(self.binary), *map(str, words)]
        if ranks:
            command = under_mpirun(command, ranks)
        options = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen(command, env={**os.environ, **self.env, **(env or {})}, text=True, **options)

    def __call__(self, *words, status=0, timeout=240, **options):
        with self.start(*words, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=timeout)
            finally:
                process.kill()
        assert status in (None, process.returncode), f"{stdout}\n{stderr}"
        assert "Sanitizer" not in (stderr or "") and "CRITICAL" not in (stderr or ""), stderr
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def json(self, *words, **options):
        return json.loads(self(*words, "--json", **options).stdout)


@pytest.fixture(scope="session")
def cubin_cache(tmp_path_factory):
    """Shared by a file's tests, so that the helper kernels are compiled once."""
    return tmp_path_factory.mktemp("cubins")


@pytest.fixture
def warptune(request, tmp_path, cubin_cache):
    env = {"WARPTUNE_CACHE": str(cubin_cache)}
    if request.path.parent.name != "gpu":
        env["LD_LIBRARY_PATH"] = str(BUILD / "standin")
        env["STANDIN_LOG"] = str(tmp_path / "launches.log")
    return Warptune(tmp_path, env)
