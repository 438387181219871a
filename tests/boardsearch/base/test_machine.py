import pytest

from boardsearch.base.machine import _quotas


@pytest.mark.parametrize(
    ("groups", "files", "least"),
    [
        ("0::/\n", {"cpu.max": "300000 100000", "memory.max": "5000"}, (3, 5000)),
        ("0::/\n", {"cpu.max": "max 100000", "memory.max": "max"}, (None, None)),
        (
            "0::/slurm/job_7/step_0\n",
            {
                "slurm/cpu.max": "200000 100000",
                "slurm/job_7/memory.max": "4000",
                "slurm/job_7/step_0/memory.max": "max",
                "slurm/job_8/memory.max": "10",
            },
            (2, 4000),
        ),
        (
            "5:memory:/slurm/job_7\n3:cpu,cpuacct:/docker/abc\n",
            {
                "memory/memory.limit_in_bytes": "9223372036854771712",
                "memory/slurm/job_7/memory.limit_in_bytes": "3000",
                "cpu,cpuacct/cpu.cfs_quota_us": "400000",
                "cpu,cpuacct/cpu.cfs_period_us": "100000",
                "cpu,cpuacct/docker/cpu.cfs_quota_us": "-1",
                "cpu,cpuacct/docker/cpu.cfs_period_us": "100000",
            },
            (4, 3000),
        ),
    ],
)
def test_the_limits_of_control_groups(tmp_path, groups, files, least):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert tuple(min(limits, default=None) for limits in _quotas(tmp_path)) == least
