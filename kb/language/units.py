"""Units of measure: their spellings, and which of them convert exactly into one another."""

from dataclasses import dataclass
from decimal import Decimal

# A line has the base unit, how many of it this unit is, and the spellings. The first spelling is the unit's name.
_TABLE = """
second 1 second sec secs seconds
second 60 minute min mins minutes
second 3600 hour hr hrs hours h
second 86400 day days night
second 604800 week wk wks weeks
month 1 month mo mth mths months
month 12 year yr yrs years
metre 0.001 mm millimetre millimeter
metre 0.01 cm centimetre centimeter
metre 1 metre meter m
metre 1000 km kilometre kilometer kms
inch 1 inch inches
inch 12 foot feet ft
mile 1 mile mi
gram 0.001 mg milligram
gram 1 gram g gm gms
gram 1000 kg kilogram kilo kgs
gram 1000000 tonne
ounce 1 ounce oz
ounce 16 lb lbs
litre 0.001 ml millilitre milliliter
litre 1 litre liter l ltr
gallon 1 gallon gal
hectare 1 hectare ha
acre 1 acre
watt 1 watt w
watt 1000 kw kilowatt
watt 1000000 mw megawatt
hp 1 hp horsepower
wh 1 wh watt-hour
wh 1000 kwh kilowatt-hour
wh 1000000 mwh megawatt-hour
amp 1 amp ampere a
ah 1 amp-hour ah
volt 1 volt v
hz 1 hz hertz
rpm 1 rpm
psi 1 psi
pascal 1000 kpa kilopascal
db 1 db decibel
celsius 1 celsius centigrade °c
fahrenheit 1 fahrenheit °f
mb 1 mb megabyte
gb 1 gb gigabyte
tb 1 tb terabyte
percent 1 percent % pct
dollar 1 dollar $ buck
euro 1 euro € eur
pound 1 pound £ gbp sterling quid
rupee 1 rupee ₹ inr
yen 1 yen ¥ jpy
"""
TIME = frozenset({"second", "month"})
MONEY = frozenset({"dollar", "euro", "pound", "rupee", "yen"})


@dataclass(frozen=True)
class Unit:
    name: str
    base: str
    size: Decimal


_UNITS = {
    spelling: Unit(spellings[0], base, Decimal(size))
    for base, size, *spellings in map(str.split, _TABLE.strip().splitlines())
    for spelling in spellings
}
# These are units only beside a number.
_AMBIGUOUS = frozenset({"min", "second", "sec", "mo", "meter", "foot", "feet", "mi", "ha", "ah", "gal", "gm", "db"})


def unit_named(word: str, *, after_number: bool) -> Unit | None:
    """`word` is in lower case."""
    if not after_number and (word in _AMBIGUOUS or (len(word) == 1 and word.isalpha())):
        return None
    return _UNITS.get(word) or (_UNITS.get(word.removesuffix("s")) if len(word) > 3 else None)
