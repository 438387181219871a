import logging
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from boardbench.running.display import Estimate, PendingJob, ProgressDisplay


def test_the_estimate_learns_each_kind_of_job():
    estimate = Estimate(
        {
            1: PendingJob("quick"),
            2: PendingJob("slow"),
            3: PendingJob("slow"),
            4: PendingJob("slow"),
        }
    )
    assert estimate.share_done(0) is None
    for job, began, ended in ((1, 0, 1), (2, 1, 11)):
        estimate.start(job, began)
        estimate.finish(job, ended)
    assert estimate.share_done(11) == pytest.approx(11 / 31)


def test_one_long_job_is_followed_through_its_journal(tmp_path):
    estimate = Estimate({1: PendingJob("long", tmp_path / "journal", 8)})
    estimate.start(1, 0)
    (tmp_path / "journal").write_text("{}\n{}\n{")
    assert estimate.share_done(100) == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("level", "facts", "shown"),
    [
        (logging.INFO, {"event": "job_info", "jobid": 1, "rule_name": "run_solver"}, False),
        (logging.INFO, {"event": "job_info", "jobid": 2, "rule_name": "my_own_rule"}, True),
        (logging.INFO, {"event": "job_finished", "job_id": 1}, False),
        (logging.ERROR, {"event": "job_error", "jobid": 1}, True),
        (logging.WARNING, {}, True),
    ],
)
def test_what_snakemake_may_still_print(level, facts, shown, tmp_path):
    display = ProgressDisplay({1: PendingJob("a")}, tmp_path / "status")
    assert display.filter(logging.makeLogRecord({"levelno": level, **facts})) == shown
    display.close()


def test_it_works_off_the_main_thread_and_gives_ctrl_c_back(tmp_path):
    def show():
        ProgressDisplay({}, tmp_path / "status").close()
        return signal.getsignal(signal.SIGINT)

    usual = signal.getsignal(signal.SIGINT)
    with ThreadPoolExecutor() as pool:
        assert pool.submit(show).result() == usual
        assert show() == usual
