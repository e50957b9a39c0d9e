"""Taking the boxes of an imported file as if a person had pointed at them."""

from dataclasses import replace

from tagfield.errors import TagfieldError
from tagfield.exchange.plan import ImportPlan
from tagfield.formats.records import Box
from tagfield.project import Project
from tagfield.regions import Spot
from tagfield.store.records import Picture
from tagfield.wording import counted


def has_boxes(plan: ImportPlan) -> bool:
    return any(entry.boxes for entries in plan.entries.values() for entry in entries)


def with_boxes(project: Project, plan: ImportPlan) -> ImportPlan:
    """A keyword's largest box in each picture becomes its spot, unless it has one already."""
    entries, used, unusable = {}, 0, 0
    for picture, (first, *others) in plan.entries.items():
        record = project.pictures[picture]
        boxes = [box for entry in (first, *others) for box in entry.boxes]
        usable = [
            (b.keyword, s) for b in boxes if b.keyword in plan.paths and (s := _spot(b, record))
        ]
        largest = dict(sorted(usable, key=lambda each: _area(each[1])))
        entries[picture] = [first._replace(spots=(*first.spots, *largest.items())), *others]
        used, unusable = used + len(largest), unusable + len(boxes) - len(usable)
    notes = [f"Pointing at {counted(used, 'keyword')}, each by its largest box in the picture."]
    if unusable:
        notes.append(f"Boxes left out, as they fit no picture or keyword: {unusable:,}.")
    if not has_boxes(plan):
        notes = ["There are no boxes to point with."]
    return replace(plan, entries=entries, notes=[*plan.notes, *notes])


def _spot(box: Box, picture: Picture) -> Spot | None:
    try:
        width, height = map(float, box.canvas or (picture.width, picture.height))
        left, top, right, bottom = map(float, box.numbers)
        if box.is_sized:
            right, bottom = left + right, top + bottom
        edges = (left / width, top / height, right / width, bottom / height)
        spot = Spot.checked(*(round(min(max(edge, 0), 1), 4) for edge in edges))
    except (TypeError, ValueError, ArithmeticError, TagfieldError):
        return None
    return spot if _area(spot) > 0 else None


def _area(spot: Spot) -> float:
    return (spot.right - spot.left) * (spot.bottom - spot.top)
