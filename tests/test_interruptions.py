from benchmarks.tasks.interruptions import counts


def test_a_job_takes_one_card_for_each_new_site_and_no_other(tmp_path):
    assert [(each.done, each.cards) for each in counts(tmp_path)] == [(True, 2), (True, 0), (True, 0), (True, 0)]
