import shlex

import pytest


@pytest.mark.parametrize(
    ("line", "mend"),
    [
        ('solve tiles "1 2 3 0" --weight 2', "--param weight=2"),
        ('solve tiles --tie-break=lifo "1 2 3 0"', "--param tie_break=lifo"),
        ('solve tiles --prune "1 2 3 0"', "--param prune=true"),
        ('solve tiles "1 2 3 0" --wieght 2', "did you mean --param weight=2?"),
        ("solve queens 8 --sideways 100", "--param sideways=100"),
        ("check pancake --heuristic gap --size 5 --ignored 1", "--param ignored=1"),
        ('solve grid "0 0" --size 5 --param neighbours=4', "--neighbours 4"),
        ('solve tiles "1 2 3 0" weight=2', "--param weight=2"),
        ('solve tiles --param weight 2 "1 2 3 0"', "--param weight=2"),
        ('solve tiles "1 2 3 0" --param weight=2 a=b', "--param weight=2 --param a=b"),
        ("solve queens -3", "-3 is too small; the least is 1"),
        ("solve knight -5x5", "-5 is too small"),
        ('solve pancake "-1 0 2"', "-1 is too small"),
        ("solve knight 5 --start -1,2", "off the 5x5 board"),
        ("solve tiles 5 3 6 1 8 4 7 2 0", "quotes; write '5 3 6 1 8 4 7 2 0'"),
        ("solve tiles --size 2 1 2 3 -1", "quotes; write '1 2 3 -1'"),
        ("solve tiles --goal blank_first 1 2 3 0", "quotes; write '1 2 3 0'"),
        ("solve tiles “1 2 3 0”", "straight quotes; write '1 2 3 0'"),
        ("verify hanoi 0 0 --solution 3", "quotes; write '0 0'"),
        ('solve tiles --goal 0 1 2 3 "1 2 3 0"', "--goal '0 1 2 3'"),
        ("solve queens 8 --placed 0,0 1,2", "--placed '0,0 1,2'"),
        ('verify tiles "1 2 0 3" --solution R L', "--solution 'R L'"),
        ('verify tiles --solution R L "1 2 0 3"', "--solution 'R L'"),
        ('verify tiles "1 2 0 3" "3 3"', "--solution '3 3'"),
        ("solve knight 5 x 6", "write 5x6"),
        ("solve knight 5 --start 1, 2", "--start 1,2"),
        ('solve tiles "1 2 3 4 5 0" --size 2 3', "--size 2x3"),
        ("solve queens 8 --time-limit 10 min", "--time-limit 10min"),
        ("solve queens 8 count", "--task count"),
        ("solve queens --size 8", "straight after queens"),
        ('solve tiles "1 2 3 0" astar', "--algorithm astar"),
        ('solve tiles "1 2 3 0" --astar', "--algorithm astar"),
        ('solve tiles "1 2 3 0" --heuristic linear conflict', "--heuristic linear_conflict"),
        ("solve queens 8 --time_limit 3", "write --time-limit"),
        ("solve queens 8 —algorithm bitmask", "write --algorithm"),
        ("solve queens 8 --algorithm --json", "--algorithm needs a value"),
        ("solve knight 6 --closed true", "--closed takes no value"),
        ("solve tiles boards.txt", "--file boards.txt"),
        ("solve tiles --file a.txt b.txt", "put a glob in quotes"),
        ('solve tiles --file a.txt "1 2 3 0"', "but not both"),
        ("solve queens 8 9 10", "'9 10' is left over"),
        ('solve "1 2 3 0"', "the problem's name comes first"),
        ("solve --algorithm astar tiles", "the problem's name comes first"),
        ("check queens", "only for tiles"),
        ("verify queens 1 --solution 0 --weight 2", "no option --weight; it has"),
    ],
)
def test_a_mistake_gets_its_mend(run_here, line, mend):
    done = run_here(*shlex.split(line))
    assert done.status == 2
    assert mend in done.text


@pytest.mark.parametrize(
    "line",
    [
        'verify tiles "-1 1 2 3" --goal "1 -1 2 3" --solution 1',
        'verify tiles --solution=1 --goal=1,0,2,3 "- 1 2 3"',
        "verify queens --solution 0 -- 1",
        "verify queens 8 9 --weight 2 --help",
    ],
)
def test_what_only_looks_like_a_mistake_is_accepted(run_here, line):
    assert run_here(*shlex.split(line)).status == 0
