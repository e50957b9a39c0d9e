"""A model's guesses in an imported file: left out and counted, or accepted in bulk."""

import math
from dataclasses import replace

from tagfield.errors import TagfieldError
from tagfield.formats.records import KeywordFile
from tagfield.wording import counted


def check_min_score(min_score: float | None) -> None:
    if min_score is not None and not 0 <= min_score <= 1:
        raise TagfieldError(f"The least score must be from 0 to 1, not {min_score:g}.")


def sort_out_guesses(listing: KeywordFile, min_score: float | None) -> KeywordFile:
    """A guess without a score counts as 0. A picture with a guess is never marked done."""
    least = math.inf if min_score is None else min_score
    entries, taken, left = [], 0, 0
    for entry in listing.entries:
        if guesses := entry.suggestions:
            good = tuple(k for k, score in guesses if (0 if math.isnan(score) else score) >= least)
            labelled = entry.labelled or bool(good)
            entry = entry._replace(accepted=good, labelled=labelled, is_open=True)
            taken, left = taken + len(good), left + len(guesses) - len(good)
        entries.append(entry)
    silent = {e.name for e in entries if not (e.labelled or e.suggestions)}
    silent -= {entry.name for entry in entries if entry.labelled}
    why = " of a model" if min_score is None else f" below {least:g}"
    notes = {
        f"Left out {_guesses(left)}{why}.": left,
        f"Accepted {_guesses(taken)} in bulk, where nothing is decided yet.": taken,
        f"It leaves {counted(len(silent), 'picture')} unlabelled.": silent,
    }
    return replace(listing, entries=entries, notes=[*listing.notes, *filter(notes.get, notes)])


def _guesses(count: int) -> str:
    return "1 guess" if count == 1 else f"{count:,} guesses"
