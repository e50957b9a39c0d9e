"""Names and figures where there is little room for them."""


def short(name: str, most: int = 24) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"


def signed(value: float, digits: int = 2) -> str:
    """With a true minus, and no sign on what rounds to zero."""
    if round(value, digits) == 0:
        return f"{0:.{digits}f}"
    return f"{value:+.{digits}f}".replace("-", "−")


def chance(probability: float) -> str:
    """Never certain."""
    return f"{min(probability, 0.99):.0%}"


def roughly(count: float) -> str:
    """One significant figure, for an estimate that can be out by a factor of several."""
    return f"{max(float(f'{count:.1g}'), 1):,.0f}"
