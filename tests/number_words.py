"""A small parser of Arabic number words. It shares no code or table with the package."""

import re
from decimal import Decimal

UNITS = """
    0 صفر | 1 واحد أحد إحدى أول أولى حادي | 2 اثن اثنت ثاني | 3 ثلاث ثالث | 4 أربع رابع | 5 خمس خامس
    | 6 ست سادس | 7 سبع سابع | 8 ثمان ثماني ثامن | 9 تسع تاسع | 10 عشر عاشر
"""
TENS = "عشر ثلاث أربع خمس ست سبع ثمان تسع"
SCALES = "3 ألف آلاف | 6 مليون ملايين | 9 مليار بليون بلايين | 12 تريليون ترليون"
ENDINGS = ("", "ا", "ة")
DUALS = ("ا", "ان", "ي", "ين")
POINT, AFTER, AND = "فاصلة", "بعد", "و"


def _rows(table):
    return [(int(value), stems) for value, *stems in map(str.split, table.split("|"))]


VALUES = {
    stem + ending: value
    for value, stems in _rows(UNITS)
    for stem in stems
    for ending in (ENDINGS + DUALS if value == 2 else ENDINGS)
}
VALUES |= {
    stem + ending: value
    for value, stem in zip(range(20, 100, 10), TENS.split(), strict=True)
    for ending in ("ون", "ين", "ينات")
}
VALUES |= {"مائة": 100} | {f"مائت{ending}": 200 for ending in DUALS}
VALUES |= {f"{stem}مائة": 100 * value for value, stem in enumerate(TENS.split()[1:], 3)}
POWERS = {
    stem + ending: 10**power
    for power, stems in _rows(SCALES)
    for stem in stems
    for ending in ("", "ات", *DUALS)
}


def _bare(word):
    """The word without its proclitics if that is a number word, and whether "and" is on it."""
    for size in range(re.match("[وف]?[بكل]?(?:ال|ل)?", word).end() + 1):
        if word[size:] in VALUES or word[size:] in POWERS:
            return word[size:], size > 0 and word[0] == AND
    return word, word.startswith(AND)


class _Number:
    """Thousands and above in `done`, and the count that the next scale word multiplies."""

    def __init__(self):
        self.done = self.count = 0
        self.last_power = 10**15

    def takes(self, value, is_joined):
        rest = self.count % 100
        if not is_joined:  # only the ten of a teen has no "and"
            return value == 10 and 0 < rest < 10
        if value >= 100:
            return not self.count and self.done > 0
        return (
            value > 0 and (0 < rest < 10 if rest else self.value > 0) and (not rest or value > 10)
        )

    def scale(self, word, is_joined):
        power = POWERS[word]
        # Alone, the word is one or two of itself: "a hundred thousand and a thousand".
        is_dual = word.endswith(DUALS) and word not in ("ملايين", "بلايين")
        count = self.count if self.count and not is_joined else 1 + is_dual
        if power > self.last_power and not is_joined:  # two thousand five hundred million
            count, self.done = self.value, 0
        self.done, self.count, self.last_power = self.done + count * power, 0, power

    @property
    def value(self):
        return self.done + self.count


def whole_numbers(words):
    """Each whole number that `words` say, and each other word, in order."""
    items, number = [], None
    for index, typed in enumerate(words):
        word, is_joined = _bare(typed)
        if word in VALUES or word in POWERS:
            if word in POWERS:
                goes_on = number and not (
                    is_joined and (number.count or POWERS[word] > number.last_power)
                )
            else:
                goes_on = number and number.takes(VALUES[word], is_joined)
            if not goes_on:
                items.append(number := _Number())
            if word in POWERS:
                number.scale(word, is_joined)
            else:
                number.count += VALUES[word]
        else:
            following = _bare(words[index + 1])[0] if words[index + 1 :] else ""
            number = None
            items.append(word if word != AFTER or following not in VALUES else "+")
    return [item if isinstance(item, str) else item.value for item in items]


def unmarked(text):
    """Without marks, and without the alef of an accusative, which would look like a dual's."""
    return re.sub("\u064b\u0627|[\u064b-\u0652]", "", text)


def values(text):
    """The numbers that vowelized `text` says, whole or with decimals."""
    items, found = whole_numbers(re.findall("[ء-ي]+|[،.]", unmarked(text))), []
    while items:
        item = items.pop(0)
        if item == "+" and found:  # the fifth after the hundred
            found[-1] += items.pop(0)
        elif item == POINT:
            digits = ""
            while items and isinstance(items[0], int):
                digits += str(items.pop(0))
            found.append(Decimal(f"{int(found.pop())}.{digits}"))
        elif isinstance(item, int):
            found.append(item)
    return found


def counts(text, noun):
    """As `values`, where `noun` and its dual say one and two: "a hundred books and a book"."""
    stem = noun.removesuffix("ة") + "ت" * noun.endswith("ة")
    text = re.sub(rf"\b([وبل]?){stem}(?:ان|ين)\b", r"\1اثنان", unmarked(text))
    text = re.sub(rf"\b([وبل]?){noun} (واحدة?)\b", r"\1\2", text)
    text = re.sub(rf" {noun} و{noun}\b", " وواحد", text)
    return values(re.sub(rf" {noun} واثنان", " واثنان", text))
