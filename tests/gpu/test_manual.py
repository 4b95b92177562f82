"""The manual's sweeps and commands, at their full sizes."""

import os

import pages
import pytest


@pytest.mark.parametrize("page", pages.WITH_STEPS)
def test_page(warptune, monkeypatch, page):
    monkeypatch.setenv("PATH", os.environ["PATH"] + ":/usr/local/cuda/bin")
    pages.follow(warptune, page)
