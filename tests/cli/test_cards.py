"""One sweep on several cards of one machine."""

from collections import Counter

import pytest
from scripted import Mode, change, findings, launches, picks, statuses, stored, write_sweep

UNEQUAL = {"STANDIN_CARDS": "A:1,A:3,A:1.5"}
TWO_MODELS = {"STANDIN_CARDS": "A:1:90,B:2:80,A:1:90"}
TIMES = range(400, 100, -5)


@pytest.fixture(autouse=True)
def sweep(tmp_path):
    write_sweep(tmp_path, "T = range(400, 100, -5)", time="T", n="16", extra="[baseline]\nT = 400")


def assert_whole(report, folder):
    assert statuses(report, "T") == dict.fromkeys(TIMES, "ok")
    assert picks(report) == report["results"][0]["ties"] == [{"T": 105}]
    assert Counter(stored(folder)) == {f"T={time_us}": 1 for time_us in TIMES}


def test_unequal_cards_give_one_cards_verdict(warptune, tmp_path):
    report = warptune.json("tune", "s.ini", "--device", "all", env=UNEQUAL)
    assert_whole(report, tmp_path)
    result = report["results"][0]
    assert result["speedup"] == pytest.approx(400 / 105, rel=0.01)
    scales = [variant["time_us"] / variant["parameters"]["T"] for variant in result["variants"]]
    assert max(scales) / min(scales) < 1.03
    seen = launches(tmp_path)
    assert {launch.card for launch in seen} == {0, 1, 2}
    assert len({launch.card for launch in seen[-50:]}) == 1


@pytest.mark.parametrize(("words", "cards"), [([], {0}), (["--device", "1"], {1}), (["--device", "2, 0"], {0, 2})])
def test_only_the_chosen_cards_are_used(warptune, tmp_path, words, cards):
    warptune("tune", "s.ini", *words, env=UNEQUAL)
    assert {launch.card for launch in launches(tmp_path)} == cards


@pytest.mark.parametrize(("devices", "message"), [("3", "numbered 0 to 2"), ("0;1", "a list"), ("", "a list")])
def test_a_bad_list_is_refused(warptune, devices, message):
    assert message in warptune("tune", "s.ini", f"--device={devices}", env=UNEQUAL, status=2).stderr


def test_each_model_gets_its_own_verdict(warptune, tmp_path):
    words = [
        "s.ini",
        "--device",
        "all",
        "--set",
        "arguments.time_us=float T if DEVICE_ARCH == 90 else 505 - T + (T == 400) * 300",
    ]
    report = warptune.json("tune", *words, env=TWO_MODELS)
    assert [result["card"]["name"] for result in report["results"]] == ["A", "B"]
    assert picks(report) == [{"T": 105}, {"T": 395}]
    header = (tmp_path / "results/s/s_tuned.h").read_text()
    assert all(text in header for text in ['"A"', '"B"', "105", "395"])
    verified = warptune.json("verify", words[0], "results/s", *words[1:], env=TWO_MODELS)
    assert [(size["card"], size["state"]) for size in verified["sizes"]] == [("A", "ok"), ("B", "ok")]


@pytest.mark.parametrize(
    ("fault", "card"),
    [
        ({"STANDIN_BREAK": "0:0"}, 0),
        ({"STANDIN_BREAK": "1:0"}, 1),
        ({"STANDIN_BREAK": "1:12"}, 1),
        ({"STANDIN_BREAK": "0:220"}, 0),
        ({"STANDIN_CROWDED": "0"}, 0),
    ],
    ids=["under the baseline", "at once", "in screening", "in the finals", "out of memory"],
)
def test_a_failed_cards_work_goes_to_the_others(warptune, tmp_path, fault, card):
    report = warptune.json("tune", "s.ini", "--device", "all", env=UNEQUAL | fault)
    assert_whole(report, tmp_path)
    assert [message[:16] for message in findings(report, "failed_card")] == [f"GPU {card} (A) failed"]


def test_a_crashing_variant_costs_no_card(warptune):
    report = warptune.json("tune", "s.ini", "--device", "all", env=UNEQUAL | change(300, Mode.CRASH))
    assert statuses(report, "T") == dict.fromkeys(TIMES, "ok") | {300: "crash"}
    assert not findings(report, "failed_card")


def test_when_a_models_last_card_fails_the_other_models_are_still_measured(warptune, tmp_path):
    cards = {"STANDIN_CARDS": "B:1,A:1"}
    failed = warptune("tune", "s.ini", "--device", "all", env=cards | {"STANDIN_BREAK": "0:0"}, status=3)
    assert "GPU 0 (B) failed" in failed.stderr
    launches(tmp_path)
    assert_whole(warptune.json("tune", "s.ini", "--device", "1", env=cards), tmp_path)
    assert launches(tmp_path) == []
