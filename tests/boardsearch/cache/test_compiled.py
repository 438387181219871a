import os
import subprocess
import sys

from tests.running import BIN

SCRIPT = "from boardsearch import queens, solve; assert solve(queens.parse(4), 'bitmask').verified"


def test_unoptimised_code_is_kept_apart(tmp_path):
    def folders(**settings):
        environment = os.environ | {"BOARDBENCH_CACHE": str(tmp_path)} | settings
        subprocess.run([sys.executable, "-c", SCRIPT], env=environment, check=True)
        return len(list(tmp_path.glob("compiled/*")))

    slow = folders(NUMBA_OPT="0")
    assert (folders(), folders()) == (2 * slow, 2 * slow)


def test_a_cache_that_cannot_be_written_is_named(tmp_path):
    (cache := tmp_path / "a file").touch()
    done = subprocess.run(
        [BIN / "boardbench", "solve", "queens", "4"],
        env=os.environ | {"BOARDBENCH_CACHE": str(cache)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.stderr.startswith(f"Error: cannot write to the cache {cache}: Not a directory")
    assert "set BOARDBENCH_CACHE" in done.stderr
