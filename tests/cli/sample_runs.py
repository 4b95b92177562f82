"""Made-up run folders for the tests of the reports."""

import os
import subprocess
from pathlib import Path

# Markup, a formula, quotes, terminal escapes, a direction override and the page's own markers.
AWKWARD = '=1+1,"q" </script><!--<script><img src=x onerror="errors.push(1)">\x1b[31m\u202e@@data@@ é\nsecond line'


def sample(folder, *options):
    """Stores a run in `folder`; tests/samples/sample_store.c lists the options."""
    program = Path(os.environ.get("WARPTUNE_BUILD", Path(__file__).parents[2] / "build")) / "tests/samples/sample_store"
    subprocess.run([program, *map(str, options), folder], check=True)
    return folder
