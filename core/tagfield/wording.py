"""Numbers and times in what a person reads."""

from datetime import UTC, datetime


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def byline(author: str, time: float) -> str:
    """Such as "by NAME, 3 May 2025 14:02". Empty for a decision from format 1."""
    when = f"{datetime.fromtimestamp(time):%d %b %Y %H:%M}".lstrip("0") if time else ""
    return ", ".join(filter(None, (author and f"by {author}", when)))


def time_text(time: float) -> str | None:
    """In ISO 8601."""
    return datetime.fromtimestamp(int(time), UTC).isoformat() if time else None
