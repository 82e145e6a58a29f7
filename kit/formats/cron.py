"""How often a cron expression fires."""

from datetime import datetime, timedelta
from functools import cache
from itertools import pairwise, takewhile

from cronsim import CronSim, CronSimError

NEW_YEAR = datetime(2025, 1, 1)  # of any year with 365 days


@cache
def _days(day: str, month: str, weekday: str) -> list[int]:
    """The days of a year on which it fires. Going through them is slow, so the usual ones are worked out."""
    dates = CronSim(f"0 0 {day} {month} {weekday}", NEW_YEAR - timedelta(seconds=1))
    if (day, month) == ("*", "*") and all(isinstance(each, int) for each in dates.weekdays):
        weekdays = {0 if each == 7 else each for each in dates.weekdays}
        return [n for n in range(365) if (NEW_YEAR.isoweekday() + n) % 7 in weekdays]
    days = [(date - NEW_YEAR).days for date in takewhile(lambda date: date.year == NEW_YEAR.year, dates)]
    return days or [0]  # at most once a year


@cache
def cron_rate(expression: str) -> tuple[float, float] | None:
    """Firings in 30 days and the shortest gap in seconds. Six fields start with the seconds.

    >>> cron_rate("*/15 * * * *"), cron_rate("0 9 * * 1-5"), cron_rate("0 0 1 * ?")
    ((2880.0, 900.0), (21.45, 86400.0), (0.99, 2419200.0))
    """
    written = expression.replace("?", "*")
    try:
        times = CronSim(written, NEW_YEAR)
    except CronSimError:
        return None
    days = _days(*written.split()[-3:])
    fields = ((times.seconds, 60, 1), (times.minutes, 60, 60), (times.hours, 24, 3600), (days, 365, 86400))
    firings, gap = 30 / 365, None
    for values, size, unit in fields:
        chosen = sorted(values)
        firings *= len(chosen)
        if gap is None and len(chosen) > 1:
            gap = min(b - a for a, b in pairwise([*chosen, chosen[0] + size])) * unit
    return round(firings, 2), float(gap or 365 * 86400)
