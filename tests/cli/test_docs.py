"""The manual's sweeps and commands, shrunk to suit the stand-in driver, and its links."""

import re
from itertools import pairwise

import pages
import pytest

SMALL = 128


def smaller_problem(warptune, words):
    """Overrides that give each of the problem's lists small values, as many as it had."""
    sweep = next(word for word in words if word.endswith((".ini", ".json")))
    overrides = [word for pair in pairwise(words) if pair[0] == "--set" for word in pair]
    sizes = [entry["size"] for entry in warptune.json("check", sweep, *overrides)["sizes"]]
    for name in sizes[0]:
        values = dict.fromkeys(size[name] for size in sizes)
        if all(isinstance(value, int) for value in values) and max(values) > SMALL:
            yield from ["--set", f"problem.{name}=" + ",".join(str(SMALL * (i + 1)) for i in range(len(values)))]


@pytest.mark.parametrize("page", pages.WITH_STEPS)
def test_page(warptune, page):
    def shrink(words):
        if "--help" in words:
            return []
        budget = ["--budget", "4"] if words[0] == "tune" or "--compile" in words else []
        return budget + (list(smaller_problem(warptune, words)) if words[0] in ("tune", "run", "verify") else [])

    warptune.env["STANDIN_UNGUARDED"] = "1"
    pages.follow(warptune, page, shrink)


def test_a_command_that_fails_is_noticed(warptune, tmp_path):
    (tmp_path / "page.md").write_text("```sh\nwarptune check \\\n  absent.ini | cat\n```\n")
    with pytest.raises(AssertionError, match=r"absent\.ini"):
        pages.follow(warptune, tmp_path / "page.md")


def anchors(path):
    headings = re.findall(r"^#+ (.*)", pages.BLOCK.sub("", path.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in pages.ALL:
        path = pages.PROJECT / page
        prose = re.sub(r"`[^`\n]*`", "", pages.BLOCK.sub("", path.read_text()))
        for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
            target = path.parent / name if name else path
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page}: {name}#{anchor}")
    assert broken == []
