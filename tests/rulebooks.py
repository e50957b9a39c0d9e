"""Random rules and hierarchies, and a plain check that an outcome obeys them."""

from itertools import permutations

from hypothesis import strategies as st

from tagfield.models.rules import Rules


@st.composite
def rulebooks(draw, count):
    """Over keywords 0 to `count` - 1. They may hold circles, and contradict themselves."""
    keywords = st.integers(0, count - 1)
    pairs = st.sampled_from(list(permutations(range(count), 2)))
    groups = st.lists(keywords, min_size=2, max_size=3, unique=True).map(tuple)
    children = sorted(draw(st.sets(st.integers(1, count - 1), max_size=4)))
    return Rules(
        implies=tuple(draw(st.lists(pairs, max_size=3))),
        excludes=tuple(draw(st.lists(groups, max_size=3))),
        parents=tuple((child, draw(st.integers(0, child - 1))) for child in children),
        never_suggested=tuple(draw(st.sets(keywords, max_size=1))),
    )


def assert_possible(rules, known, probability, suggested, unlisted=()):
    """Each array is (pictures, keywords), and a keyword's id is its column.

    The probabilities of `unlisted` keywords are not given.
    """
    is_open, steps = known == 0, (*rules.implies, *rules.parents)
    assert not suggested[~is_open].any()
    assert not suggested[:, list(rules.never_suggested)].any()
    assert ((probability >= 0) & (probability <= 1)).all()

    def entailed(flags):
        flags = flags.copy()
        for lower, upper in steps * len(steps):
            flags[:, upper] |= flags[:, lower]
        return flags

    following, confirmed = entailed(suggested), entailed(known > 0)
    for lower, upper in steps:
        both = is_open[:, lower] & is_open[:, upper] & (upper not in unlisted)
        assert (probability[both, lower] <= probability[both, upper]).all()
        if upper not in rules.never_suggested:
            assert suggested[following[:, lower] & is_open[:, upper], upper].all()
    for lower, upper in rules.implies:
        assert not (following[:, lower] & (known[:, upper] < 0)).any()
    for group in map(list, rules.excludes):
        assert ((probability * is_open)[:, group].sum(axis=1) <= 1.0001).all()
        holding = (following | confirmed)[:, group].sum(axis=1)
        assert (holding[following[:, group].any(axis=1)] == 1).all()
