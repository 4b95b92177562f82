"""Follows a page of the manual as its reader would: saves the files that it shows, and types its commands."""

import re
import shlex
import shutil
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^(?:\./)?(?:build/)?warptune (.*)", re.MULTILINE)


def steps(page):
    """In order, (name, text) for a file and (None, what follows `warptune`) for a command."""
    text = (PROJECT / page).read_text()
    blocks = BLOCK.findall(text)
    assert text.count("<!-- file:") == sum(bool(name) for name, _, _ in blocks), f"{page}: a file mark with no block"
    for name, language, body in blocks:
        if name:
            yield name, body
        elif language == "sh":
            yield from ((None, line) for line in COMMAND.findall(body.replace("\\\n", " ")))


ALL = [str(path.relative_to(PROJECT)) for path in sorted([*PROJECT.glob("README.md"), *PROJECT.glob("docs/**/*.md")])]
WITH_STEPS = [page for page in ALL if any(steps(page))]


def follow(warptune, page, more_words=lambda words: []):
    """Every command must succeed, in a folder like a checkout. `more_words` gives options to add to one."""
    for folder in ("configs", "templates", "docs/example", "results/recorded", "tests/cases"):
        if (PROJECT / folder).exists():
            shutil.copytree(PROJECT / folder, warptune.folder / folder)
    unused = set()
    for name, text in steps(page):
        if name:
            (warptune.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (warptune.folder / name).write_text(text)
            unused |= {name} if name.endswith(".ini") else set()
            continue
        words = shlex.split(text, comments=True)
        unused -= set(words)
        print("warptune", text)
        script = f'warptune() {{ "$0" "$@" {shlex.join(more_words(words))}; }}; warptune {text}'
        warptune(prefix=["bash", "-o", "pipefail", "-c", script])
    for sweep in sorted(unused):
        warptune("check", sweep)
