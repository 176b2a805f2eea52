import sys

import pytest

from excess import cases, run_capped

CASES = cases()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's address space")
@pytest.mark.parametrize("name", CASES)
def test_input_beyond_a_limit_is_refused_within_a_gigabyte(name, tmp_path):
    arguments = CASES[name].prepare(tmp_path)
    before = sorted(tmp_path.rglob("*"))
    done = run_capped(arguments, tmp_path)
    assert done.returncode == 2, done.stderr
    assert CASES[name].says in done.stderr and "Traceback" not in done.stderr
    assert sorted(tmp_path.rglob("*")) == before
