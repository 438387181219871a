import os
import shutil
import textwrap
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from boardsearch import load_plugin
from boardsearch.plugins.loading import unload_plugin

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# Compiled code is keyed by its sources, so it can safely outlive a test run.
os.environ["BOARDBENCH_CACHE"] = str(Path(__file__).parent.parent / ".pytest_cache" / "boardbench")


@pytest.fixture
def plugin(tmp_path):
    """Writes and loads a plug-in, and unloads it afterwards. Its source starts on line 3."""
    path = tmp_path / "mine.py"

    def load(source):
        header = "import numpy as np\nfrom boardsearch import Found, knight, queens, search, tiles"
        path.write_text(header + textwrap.dedent(source))
        load_plugin(path)
        return path

    yield load
    load("")


@pytest.fixture(scope="module")
def plugins_of_module():
    """Loads plug-in files, and unloads them when the module's tests are done."""
    loaded = []

    def load(*paths):
        loaded.extend(paths)
        for path in paths:
            load_plugin(path)

    yield load
    for path in loaded:
        unload_plugin(path)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    quiet = "gpu quic background-networking component-update sync"
    with sync_playwright() as playwright:
        flags = [f"--disable-{name}" for name in quiet.split()]
        # Repainting only part of a picture shifts its anti-aliasing, so screenshots would differ.
        flags.append("--disable-partial-raster")
        yield playwright.chromium.launch(executable_path=chromium, args=flags)
