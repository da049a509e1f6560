"""Takes the markup out of an utterance, and does what its SSML says."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from asr_textprep.corpus.notes import Event
from asr_textprep.corpus.tags import Tags
from asr_textprep.normalize.characters import plain_characters
from asr_textprep.normalize.markup import say_as
from asr_textprep.normalize.markup.elements import PLACEHOLDER, Element, find_elements
from asr_textprep.normalize.markup.ipa import phone_symbols, spelling
from asr_textprep.normalize.markup.markdown import find_markdown
from asr_textprep.normalize.markup.pauses import LONG_PAUSE, find_pauses
from asr_textprep.normalize.numbers.agreement import Chooser, ParsedLine
from asr_textprep.normalize.numbers.parser import Mention
from asr_textprep.normalize.numbers.reader import replacement, unparted
from asr_textprep.normalize.numbers.words import NumberWords
from asr_textprep.normalize.replacements import spaced
from asr_textprep.script.letters import strip_marks
from asr_textprep.utterance import Edit, Span, Utterance


class Forced(NamedTuple):
    """The phone symbols of each word that comes from this span of the raw line."""

    span: Span
    words: list[str]


class Markup(NamedTuple):
    """What was found in a line: events with their tokens, and phones for `force_phones`."""

    events: list[tuple[Event, str]]
    forced: list[Forced]


def _as_text(element: Element) -> Element:
    return element._replace(attributes={"interpret-as": "text"})


class MarkupReader(NamedTuple):
    """`tags` are no markup. The other fields are as for `find_numbers_in`."""

    tags: Tags
    chooser: Chooser
    words: NumberWords
    parts_codes: bool

    def _obey(
        self, utterance: Utterance, elements: list[Element], found: Markup, *, marks: bool
    ) -> None:
        """Put each element's words in its place. One that cannot be obeyed leaves its text."""
        line = utterance.text
        places = [match.span() for match in re.finditer(PLACEHOLDER, line)]
        said: list[Edit] = []
        kept: list[Edit] = []
        mentions: list[Mention] = []
        done = 0
        for element, (start, end), raw in zip(
            elements, places, utterance.in_raw(places), strict=True
        ):
            get, text = element.attributes.get, plain_characters(html.unescape(element.text))
            kind, is_ipa = get("interpret-as", "").lower(), get("alphabet", "ipa").lower() == "ipa"
            if element.name == "phoneme" and is_ipa and (words := phone_symbols(get("ph", ""))):
                found.forced.append(Forced(raw, words))
                pairs = zip_longest(words, text.split()[: len(words)], fillvalue="")
                respelled = " ".join(spelling(*pair) for pair in pairs)
                kept.append((start, end, respelled if marks or not text else text))
            elif say_as.is_spelled(kind, text):
                said.append(spaced(line, start, end, say_as.spelled(text, self.words)))
            elif kind in say_as.OBEYED and (
                mention := say_as.mention(kind, get("format", "").lower(), text, line, start, done)
            ):
                mentions.append(mention if self.parts_codes else unparted(mention))
                found.events.append((Event.NUMBER, text))
                end = mention.end
            else:
                kept.append((start, end, text))
                # Without its say-as, a date in words or a sum of money is read rightly too.
                if not kind or (kind in say_as.OBEYED and kind not in ("date", "time")):
                    found.events.append((Event.MARKUP, f"<{element.name}>{text}"))
            done = end
        if mentions:
            (chosen,) = self.chooser([ParsedLine(line, mentions)])
            for mention, agreement in zip(mentions, chosen, strict=True):
                said.append(replacement(line, mention, agreement, self.words))
        said = said if marks else [(start, end, strip_marks(new)) for start, end, new in said]
        # Two elements that touch are two words.
        edits = sorted(said + kept)
        utterance.edit([(a, b, new + " " * line.startswith(PLACEHOLDER, b)) for a, b, new in edits])

    def read(self, utterance: Utterance, *, marks: bool, says: bool = True) -> Markup:
        """Edit the utterance down to its text. `marks` is whether new words keep their marks.

        Without `says`, a ``say-as`` element leaves its text as it is written.
        """
        broken: list[str] = []
        elements: list[Element] = []
        found, earlier = Markup([], []), len(utterance.edits)
        if edits := find_markdown(utterance.text, self.tags, broken):
            utterance.edit(edits)
        is_markdown = bool(edits)
        if "<" in utterance.text:
            edits, elements = find_elements(utterance.text, self.tags, broken)
            if edits:
                utterance.edit(edits)
        if is_markdown:  # its lines are its list items and headings
            utterance.text = utterance.text.replace("\n", LONG_PAUSE)
        if len(utterance.edits) > earlier and (edits := find_pauses(utterance.text)):
            utterance.edit(edits)
        if elements:
            if not says:
                elements = [_as_text(e) if e.name == "say-as" else e for e in elements]
            self._obey(utterance, elements, found, marks=marks)
        found.events.extend((Event.MARKUP, sign) for sign in broken)
        return found


def force_phones(utterance: Utterance, forced: Sequence[Forced]) -> None:
    """Fill in `Utterance.forced`. A word with a proclitic outside the element has only marks."""
    spans, found = utterance.spans(), list[tuple[int, str]]()
    starts = [start for start, _ in spans]
    for span, words in forced:
        nearby = range(bisect_left(starts, span[0]), bisect_right(starts, span[0]))
        places = [i for i in nearby if spans[i] == span and not utterance.tokens[i].event]
        if len(places) == len(words):
            found += zip(places, words, strict=True)
    utterance.forced = found
