import os
import subprocess
import sys

from tests.running import BIN

SCRIPT = "from boardsearch import queens, solve; assert solve(queens.parse(4), 'bitmask').verified"


def test_unoptimised_code_is_kept_apart(tmp_path):
    def entries(**settings):
        environment = os.environ | {"BOARDBENCH_CACHE": str(tmp_path)} | settings
        subprocess.run([sys.executable, "-c", SCRIPT], env=environment, check=True)
        return len(list(tmp_path.glob("compiled/*")))

    slow = entries(NUMBA_OPT="0")
    assert entries() == 2 * slow
    assert entries() == 2 * slow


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


def test_damaged_machine_code_is_compiled_again(tmp_path):
    environment = os.environ | {"BOARDBENCH_CACHE": str(tmp_path)}
    subprocess.run([sys.executable, "-c", SCRIPT], env=environment, check=True)
    for file in (files := list(tmp_path.glob("compiled/*"))):
        code = file.read_bytes()
        start = code.index(b"\x7fELF" if sys.platform == "linux" else b"\xcf\xfa\xed\xfe") + 64
        file.write_bytes(code[:start] + b"\xff" * 200 + code[start + 200 :])
    subprocess.run([sys.executable, "-c", SCRIPT], env=environment, check=True)
    assert {b"\xff" * 200 in file.read_bytes() for file in files} == {False}
