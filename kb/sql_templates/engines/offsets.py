"""A time zone as a list of offsets, for a MySQL server that does not know zones by name."""

from bisect import bisect_left
from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo

# A TIMESTAMP is a number of seconds that fits in 31 bits.
_END = 2**31
_DAY = 86_400


def offset_at(zone: str, second: float) -> str:
    written = datetime.fromtimestamp(second, ZoneInfo(zone)).strftime("%z")
    return f"{written[:3]}:{written[3:5]}"


@cache
def changes(zone: str) -> tuple[int, ...]:
    """Each second at which the zone's clocks change."""
    clock = ZoneInfo(zone)

    def offset(second: int) -> object:
        return datetime.fromtimestamp(second, clock).utcoffset()

    def change_within(day: int) -> int:
        return day + bisect_left(range(day, day + _DAY), True, key=lambda second: offset(second) != offset(day))

    return tuple(change_within(day) for day in range(0, _END, _DAY) if offset(day) != offset(day + _DAY))
