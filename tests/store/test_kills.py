from benchmarks.faults import ACTIVITIES, PICTURES, survive


def test_acknowledged_decisions_survive_a_kill_during_each_activity(tmp_path):
    counts = survive(tmp_path, kills=len(ACTIVITIES))
    assert counts["acknowledged steps"] > 0
    assert counts["pictures with suggestions afterwards"] >= PICTURES - 1
