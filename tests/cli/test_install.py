"""The Debian package, and the example project built against it and through FetchContent."""

import os
import re
import shutil

import pytest
from consumer import PROJECT, call, configure, copy_example, make_deb, unpack


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {' and '.join(programs)}")


pytestmark = needs("dpkg-shlibdeps")


@pytest.fixture(scope="module")
def deb(tmp_path_factory):
    return make_deb(tmp_path_factory.mktemp("package"))


@pytest.fixture(scope="module")
def prefix(deb):
    return unpack(deb, deb.with_name("moved here"))


@pytest.fixture
def installed(warptune, prefix):
    warptune.binary = prefix / "bin/warptune"
    return warptune


def commands(warptune):
    return re.findall(r"^  (\w+)  ", warptune("--help").stdout.split("Commands:")[1].split("\n\n")[0], re.MULTILINE)


def test_the_package_depends_on_what_the_binary_links(deb, prefix):
    depends = call("dpkg-deb", "--field", deb, "Depends")
    assert "libc6" in depends and "mpi" not in depends
    assert ("libgsl" in depends) == ("libgsl" in call("ldd", prefix / "bin/warptune"))


@needs("man")
def test_the_manual_has_every_command_and_option(installed, prefix):
    page = call("man", "--local-file", prefix / "share/man/man1/warptune.1", env={**os.environ, "LC_ALL": "C"})
    assert len(commands(installed)) >= 9
    for command in commands(installed):
        section = page.split(f"WARPTUNE {command.upper()}\n")[1].split("\nWARPTUNE ")[0]
        assert set(re.findall(r"--[a-z-]+", installed(command, "--help").stdout)) - {"--help"} <= set(
            re.findall(r"--[a-z-]+", section)
        )


@pytest.mark.parametrize(("words", "wanted"), [("he", "header"), ("tune --bu", "--budget"), ("header --o", "--output")])
def test_bash_completion(prefix, words, wanted):
    script = f"""source "$0/share/bash-completion/completions/warptune"
        COMP_WORDS=(warptune {words}) COMP_CWORD={len(words.split())}
        _warptune "$0/bin/warptune"; echo "${{COMPREPLY[*]}}" """
    assert call("bash", "-c", script, prefix).split() == [wanted]


@needs("zsh")
@pytest.mark.parametrize(("words", "wanted"), [("he", "header:Write"), ("tune --bu", "--budget:")])
def test_zsh_completion(prefix, words, wanted):
    script = f"""_describe() {{ print -l -- ${{(P)2}} }}
        words=("$1/bin/warptune" {words}); CURRENT=$#words PREFIX=$words[-1]
        source "$1/share/zsh/vendor-completions/_warptune" """
    assert f"\n{wanted}" in call("zsh", "-fc", script, "zsh", prefix)


@needs("nvcc", "git")
def test_the_example_tunes_on_request_and_then_needs_no_tool(installed, prefix, tmp_path):
    example = copy_example(prefix, tmp_path)
    lists = example / "CMakeLists.txt"
    lists.write_text(re.sub(r"(SOURCES \w+\.cu)", r"\1 ARGUMENTS --set problem.n=200 --budget 3", lists.read_text()))
    with_card = {**os.environ, **installed.env}
    configure(example, "CMAKE_CUDA_ARCHITECTURES=90", f"CMAKE_PREFIX_PATH={prefix}", "WARPTUNE_TUNE=ON", env=with_card)
    header = (example / "scale_tuned.h").read_text()
    (example / "scale_tuned.h").unlink()
    call("cmake", "--build", example / "build", "--target", "tune_scale", env=with_card)
    assert (example / "scale_tuned.h").read_text() == header

    repository = tmp_path / "repository"
    shutil.copytree(PROJECT / "tuner/cmake", repository / "tuner/cmake")  # no C source: none may be needed
    shutil.copy(PROJECT / "CMakeLists.txt", repository)
    for words in ("init", "add .", "-c user.name=test -c user.email= -c commit.gpgsign=false commit -m all"):
        call("git", *words.split(), cwd=repository)
    strict = "CMAKE_CUDA_FLAGS=-Werror=all-warnings -Xcompiler=-Wall,-Wextra,-Werror"
    configure(example, f"WARPTUNE_GIT={repository.as_uri()}", "WARPTUNE_TUNE=OFF", strict)
    log = call("cmake", "--build", example / "build", "--parallel", "2", "--verbose")
    assert "--maxrregcount=64" in log
    assert (example / "build/winners").exists() and (example / "build/scale").exists()
