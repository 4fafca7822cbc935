"""One order out of what words and meaning found."""

from botharness.agent.recall import ranking


def test_a_good_match_that_has_no_vector_yet_is_not_outranked_by_a_poor_one_that_has():
    by_words, by_meaning = {"waiting": 9.0, "poor": 2.0}, {"poor": 0.8}
    assert ranking.best_first(ranking.fused(by_words, by_meaning)) == ["poor", "waiting"]
    assert ranking.best_first(ranking.fused(by_words, by_meaning, not_embedded=["waiting"])) == ["waiting", "poor"]
