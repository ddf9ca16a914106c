"""The days that a dashboard covers, and the steps in which its charts cross them."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db.models import DateField
from django.db.models.functions import Trunc
from django.utils.dateformat import format as format_date

# Past these many days, a bar would be too thin to show its pattern on a phone.
MOST_BY_DAY, MOST_BY_WEEK, LONGEST = 45, 200, 3 * 366


@dataclass(frozen=True)
class Period:
    first: date
    last: date  # inclusive
    zone: ZoneInfo

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def step(self) -> str:
        return "day" if self.days <= MOST_BY_DAY else "week" if self.days <= MOST_BY_WEEK else "month"

    @property
    def start(self) -> datetime:
        return datetime.combine(self.first, time(), self.zone)

    @property
    def end(self) -> datetime:
        return datetime.combine(self.last + timedelta(days=1), time(), self.zone)

    def step_of(self, field: str) -> Trunc:
        """In SQL, the key in `steps` under which a time falls."""
        return Trunc(field, self.step, DateField(), tzinfo=self.zone)

    def steps(self) -> dict[date, tuple[date, date]]:
        """By the day on which each begins, its first and last day within the period."""
        spans: dict[date, tuple[date, date]] = {}
        for day in (self.first + timedelta(days=n) for n in range(self.days)):
            key = day - timedelta(days={"day": 0, "week": day.weekday(), "month": day.day - 1}[self.step])
            spans[key] = (spans.get(key, (day,))[0], day)
        return spans

    def labels(self) -> list[tuple[str, str]]:
        """For each step, a short one for the axis and a full one for the table."""
        return [
            (
                format_date(first, "M Y" if self.step == "month" else "j M"),
                (f"{format_date(first, 'j M')} – " if first < last else "") + format_date(last, "j M Y"),
            )
            for first, last in self.steps().values()
        ]
