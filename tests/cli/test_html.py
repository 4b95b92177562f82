"""report.html in headless Chromium."""

# ruff: noqa: RUF001 (the page has true multiplication and minus signs)

import html
import json
import re
import shutil
import subprocess

import pytest
from sample_runs import AWKWARD, sample

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

WATCH = """<script>
const errors = [];
addEventListener("error", event => errors.push(event.message));
addEventListener("securitypolicyviolation", event => errors.push(event.blockedURI));
</script>"""

ASK = """<script>
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(node => node.textContent);
const sections = () => all("section").map(node => node.id);
const page = all("main")[0];
if (/NaN|undefined|null|Infinity|\\[object|>false</.test(page.innerHTML)) errors.push("a value went astray");
if (document.body.scrollWidth > innerWidth) errors.push("the page is too wide");
const answer = (() => { %s })();
document.body.textContent = JSON.stringify({errors, answer});
</script>"""


@pytest.fixture
def ask(warptune, tmp_path):
    """Opens the report of a sample run, and gives what a script returns there."""

    def run_script(script, *options, dark=False):
        text = warptune("report", sample(tmp_path / "run", *options), "--format", "html").stdout
        assert set(re.findall(r"\w+://[^\"]*", text)) == {"http://www.w3.org/2000/svg"}
        page = tmp_path / "report.html"
        page.write_text(text.replace("<head>", "<head>" + WATCH, 1) + ASK % script)
        command = [
            *[CHROMIUM, "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage"],
            *["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking"],
            *[f"--user-data-dir={tmp_path}/profile", f"--blink-settings=preferredColorScheme={int(not dark)}"],
            *["--window-size=1200,800", "--dump-dom", page.as_uri()],
        ]
        dump = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
        reply = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dump, re.DOTALL)[1]))
        assert reply["errors"] == []
        return reply["answer"]

    return run_script


def test_first_screen_has_the_answer(ask):
    sections, answer, bottom, heat, background, numbers = ask("""return [sections(), texts("#answer")[0],
        all("#findings")[0].getBoundingClientRect().bottom, texts("#heat option:checked"),
        getComputedStyle(document.body).backgroundColor,
        [formatInterval(2.168, 2.172), formatInterval(0.9879, 0.9881, false), formatLoss(0.9999)]]""")
    assert numbers == ["2.168× to 2.172×", "−1.21% to −1.19%", "0.0%"]
    assert " ".join(sections) == "answer findings ranked effects heat error spread progress failures table"
    for words in ["4.39× faster", "95% interval 4.37× to 4.42×", "BLOCK 128 was 32", "3 other variants", "cold cache"]:
        assert words in answer
    assert bottom < 600
    assert heat == ["layout", "precision"]
    assert background == "rgb(244, 245, 247)"


def test_table_of_50000_sorts_filters_and_turns(ask):
    script = """
        const input = all("#table input")[0];
        const filter = text => {
          input.value = text;
          input.dispatchEvent(new Event("input"));
          return texts("#position")[0];
        };
        const press = name => all("#table button").find(button => button.textContent === name).click();
        const column = name => texts(`#table td:nth-child(${texts("#table th").indexOf(name) + 1})`);
        const seen = {nodes: all("*").length, first: texts("#table td")[0], word: filter("assertion")};
        seen.terms = filter("BLOCK >= 256 layout=soa status=ok");
        press("BLOCK");
        seen.rising = column("BLOCK");
        press("BLOCK");
        press("Next");
        return {...seen, falling: column("BLOCK"), turned: texts("#position")[0], none: filter("(*")};"""
    seen = ask(script, "--parameters", 15, "--variants", 50000)
    assert seen["nodes"] < 15000
    assert seen["first"] == "pick"
    assert seen["word"] == "1 to 20 of 2,085"
    assert seen["turned"] == seen["terms"].replace("1 to 20", "21 to 40") != seen["terms"]
    assert (seen["rising"], seen["falling"], seen["none"]) == (["256"] * 20, ["1024"] * 20, "no match")


def test_sizes_and_cards_in_the_dark(ask):
    script = """all("nav button")[5].click();
        return [texts("#answer")[0], texts("#sizes td b"), getComputedStyle(document.body).backgroundColor]"""
    answer, winners, background = ask(script, "--sizes", 3, "--cards", 2, "--undecided", dark=True)
    assert "Undecided" in answer and "7.12×" in answer and "Sample card B" in answer
    assert winners == ["leader"] * 6
    assert background == "rgb(15, 18, 22)"


def test_users_text_stays_text(ask):
    script = 'return [texts("h1"), texts("#findings p"), texts("#failures pre"), all("img").length]'
    title, findings, logs, images = ask(script, "--text", AWKWARD)
    assert title == findings == [AWKWARD]
    assert AWKWARD in logs
    assert images == 0


@pytest.mark.parametrize(
    ("options", "headline", "sections"),
    [
        (["--all-fail", "--replay", "--sizes", 2], "No pick", "answer findings failures table"),
        (["--parameters", 0], "Keep the baseline", "answer findings ranked table"),
    ],
)
def test_little_to_show(ask, options, headline, sections):
    assert ask('return [texts(".headline")[0], sections().join(" ")]', *options) == [headline, sections]
