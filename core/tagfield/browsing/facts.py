"""What is known of one picture besides its keywords."""

from typing import Any

from tagfield import times
from tagfield.project import Project
from tagfield.store.records import Picture


def facts_record(project: Project, picture: Picture) -> dict[str, Any]:
    """Plain values, with None for what is not known."""
    texts = {
        name: getattr(picture, name) or None for name in ("camera", "lens", "title", "caption")
    }
    return {
        "image": picture.path,
        "width": picture.width or None,
        "height": picture.height or None,
        "taken": project.taken(picture) or None,
        "taken_in_file": picture.taken or None,
        "latitude": picture.latitude,
        "longitude": picture.longitude,
        "rating": picture.rating,
        **texts,
    }


def facts_in_words(project: Project, picture: Picture) -> dict[str, str]:
    """Only those that are known."""
    taken = project.taken(picture)
    words = {
        "Title": picture.title,
        "Caption": picture.caption,
        "Taken": taken
        and times.readable(taken) + (" (set here)" if taken != picture.taken else ""),
        "Place": _place(picture.latitude, picture.longitude),
        "Camera": picture.camera,
        "Lens": picture.lens,
        "Rating": "Rejected" if picture.rating < 0 else "★" * picture.rating,
    }
    return {name: text for name, text in words.items() if text}


def _place(latitude: float | None, longitude: float | None) -> str:
    if latitude is None or longitude is None:
        return ""
    north, east = "NS"[latitude < 0], "EW"[longitude < 0]
    return f"{abs(latitude):.4f}° {north}, {abs(longitude):.4f}° {east}"
