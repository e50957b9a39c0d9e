"""Which keywords a file that other programs also write should have after an export."""

from collections.abc import Callable, Sequence

from tagfield.formats.revision import distinct, uncovered
from tagfield.names import LEVEL_SEPARATOR, fold
from tagfield.store.exported import Difference


def merge(
    present: Sequence[str],
    earlier: Difference,
    own: Sequence[str],
    follow: Callable[[Sequence[str]], Sequence[str]],
) -> tuple[list[str], Difference]:
    """The keywords to write, and how they differ from those of the other programs.

    The `earlier` exports are taken back first, so the result depends on today's decisions alone.
    `follow` drops the keywords that were withdrawn here, and renames those that were renamed.
    """
    added = set(map(fold, earlier.added))
    theirs = distinct([*(k for k in present if fold(k) not in added), *earlier.taken])
    wanted = distinct([*follow(theirs), *own])
    # Under our `Birds|heron`, their flat `Birds` reads as a mere level, and must be remembered.
    paths = [keyword for keyword in wanted if LEVEL_SEPARATOR in keyword]
    levels = {k for k in theirs if LEVEL_SEPARATOR not in k and not uncovered([k], paths)}
    after = [k for k in wanted if k not in levels or k in present or k in own]
    visible = {fold(keyword) for keyword in after if keyword not in levels}
    return after, Difference(
        added=[keyword for keyword in after if fold(keyword) not in map(fold, theirs)],
        taken=[keyword for keyword in theirs if fold(keyword) not in visible],
    )
