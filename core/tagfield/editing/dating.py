"""Setting and shifting the dates of pictures, in the project only. The files stay as they are."""

from collections.abc import Sequence

from tagfield import times
from tagfield.project import Project
from tagfield.wording import counted


def set_date(project: Project, pictures: Sequence[int], date: str | None) -> int:
    """`None` goes back to each file's own date. Returns how many pictures have changed."""
    row = None if date is None else (times.required(date),)
    verb = "Set" if row else "Reset"
    with project.edit(f"{verb} the date of {counted(len(pictures), 'picture')}") as edit:
        for picture in pictures:
            edit.put("dates", (picture,), row)
        return len(edit.changes())


def shift_date(project: Project, pictures: Sequence[int], shift: times.Shift) -> int:
    """Returns how many pictures have changed: one without a date has none to shift."""
    with project.edit("Shift dates") as edit:
        for picture in (project.pictures[each] for each in set(pictures)):
            if taken := project.taken(picture):
                date = times.shifted(taken, shift)
                edit.put("dates", (picture.id,), None if date == picture.taken else (date,))
        changed = len(edit.changes())
        edit.label = f"Shift the date of {counted(changed, 'picture')}"
        return changed
