"""Which of a word's forms a voice says: with its endings or without, stressed or not."""

import re
from functools import cache
from typing import NamedTuple

from asr_textprep.diacritize.endings import Endings
from asr_textprep.pronounce.endings import WordForms
from asr_textprep.pronounce.joins import BREAK, word_forms
from asr_textprep.pronounce.phones import LONG, STEM_START
from asr_textprep.script.letters import FATHA, FEH, WAW
from asr_textprep.script.tables import read_table
from asr_textprep.script.words import parse_word

# The -na of "they" or "you" for women is no ending: katab-na, yaktub-na.
_FEMININE_PLURAL = re.compile("(?![wf]a[^aiu][aiu][^aiu]na$)[^-]*[aiuA][^-]+[aiu][^aiuAIUwyn]na")


@cache
def _function_words() -> dict[str, bool]:
    """By the phone symbols of each, whether it is weak."""
    weak = {
        before + str(parse_word(word)): kind == "weak"
        for kind, words, _ in read_table(__file__, "function_words")
        for word in words.split()
        for before in ("", WAW + FATHA, FEH + FATHA)
    }
    return {forms.full: weak[word] for word, forms in word_forms(weak).items()}


def _without_endings(forms: WordForms) -> WordForms:
    """With no vowel before it to lean on, a connecting alef is said: kitab al-walad."""
    if forms.clipped == forms.full or _FEMININE_PLURAL.fullmatch(forms.full):
        return forms
    apart = forms.clipped + BREAK
    return forms._replace(full=forms.clipped, before_article=apart, before_connecting_alef=apart)


class Manner(NamedTuple):
    """The default is how the lexicons have it."""

    endings: Endings = "pausal"
    weak_words: bool = False
    """Whether function words lose their stress, unless a pause follows."""
    shortens: bool = True
    """Whether a long vowel is short before a connecting alef."""

    def apply(self, forms: WordForms) -> WordForms:
        """The forms that are said in this manner."""
        is_weak = _function_words().get(forms.full)
        if self.endings == "full":
            forms = forms._replace(pausal=forms.full)
        elif self.endings == "none" and is_weak is None:
            forms = _without_endings(forms)
        if not self.shortens and forms.full[-1] in LONG:
            forms = forms._replace(before_article=forms.full, before_connecting_alef=forms.full)
        if self.weak_words and is_weak:  # no vowel follows this sign, so none is stressed
            running = (form + STEM_START for form in forms[1:5])
            forms = WordForms._make([forms.pausal, *running, forms.kind])
        return forms
