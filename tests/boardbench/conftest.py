from types import SimpleNamespace

import pytest

from boardbench.cli.main import main


@pytest.fixture
def run_here(capfd):
    """Runs a command in this process, which is far quicker than a fork if it does not search."""

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main(list(map(str, arguments)), prog_name="boardbench")
        out, err = capfd.readouterr()
        return SimpleNamespace(status=exit.value.code, text=out + err, out=out)

    return run
