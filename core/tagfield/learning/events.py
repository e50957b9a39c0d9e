"""What live training reports as it goes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Learned:
    """Sites were retrained. `direct` ones were corrected; the others have those as neighbours."""

    keywords: list[int]
    direct: bool
    seconds: float
    gained: int = 0
    """How many suggestions of the direct keywords appeared."""
    lost: int = 0


@dataclass(frozen=True)
class Rescored:
    """The latest scores have changed."""


@dataclass(frozen=True)
class Stale:
    keywords: frozenset[int]


@dataclass(frozen=True)
class Working:
    stage: str
    done: int
    total: int


@dataclass(frozen=True)
class Idle:
    pass


@dataclass(frozen=True)
class Failed:
    error: Exception


Event = Learned | Rescored | Stale | Working | Idle | Failed
