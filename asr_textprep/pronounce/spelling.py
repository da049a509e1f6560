"""From vowelized spelling to phones, by ordered rewrite rules.

The rules are written in safe Buckwalter, and run once over a whole batch of words, each between
newlines. Each starts with a literal and looks around from there, which is what makes it fast.
They leave a word's tanween and teh marbuta for `endings`.
"""

import re
from collections.abc import Sequence

from asr_textprep.pronounce.phones import DIALECT_PHONES, SYMBOLS
from asr_textprep.script.buckwalter import to_buckwalter
from asr_textprep.script.dialect import Dialect
from asr_textprep.script.irregular import regular_spelling
from asr_textprep.script.letter_names import LETTER_NAMES
from asr_textprep.script.letters import MARKS, SHADDA, SUKUN, SUN_LETTERS

_CLASSES = {
    "VOWEL": "[aiuFNK]",
    "PLAIN": "(?![aiuFNK~])",
    "LETTER": "[^aiuFNK~\n]",
    "CONSONANT": "[^AYwyaiuFNK~\n]",
    "SUN": f"[{to_buckwalter(''.join(sorted(SUN_LETTERS)), 'safe')}L]",
}
# Two consonants, with which no word can start, or the article before a second connecting alef.
_CLASSES["CLUSTER"] = "(?:liA|l\n|{CONSONANT}(?:~{VOWEL}?)?{LETTER})".format(**_CLASSES)
# Verbs whose u in the plural imperative is only the ending's: imshu, from yamshi.
_CLASSES["STEM_IN_I"] = "(?:mc|qD|rm|Qt|mD|jr|bk|Hk|sq|hd|Hm|rw|nw|Tw)"
_CLASSES["AFTER_PROCLITIC"] = (
    "(?:(?<=\n[Owfkl]aA)|(?<=\nOa[wf]aA)|(?<=\n[Owf]a[kl]aA)|(?<=\nOa[wf]a[kl]aA))"
)

# An imperative whose root starts with lam has no article: ilzam, il'ab. A sun letter shows that by
# not being doubled. Other stems are listed, since al-ghad and al-yad have the same shape.
_LAM_IMPERATIVE = re.compile(
    "\nA(?=lo(?:{SUN}[aiu]{CONSONANT}|{STEM})(?:i?|(?:o?|uw|iy){OBJECT}|o|uwA|iy|ona)\n)".format(
        STEM="Eab|bas|bav|Haq|Has|HaZ|m[aiu]s|maH|maE|Ean|Eaq|fiZ|hav|haj|ja[OWQ]|k[iu]z|kum",
        OBJECT="(?:h[iu]|haA|h[iu]mo?|niy|naA)",
        **_CLASSES,
    )
)

_RULES = [
    # No word starts with a doubled sound, and an alef is never doubled.
    ("~(?:(?<=\n.~)|(?<=[AM]~))", ""),
    # The name of God has a dark l and a long a.
    ("l~ah(?:(?<=All~ah)|(?<=[AO]all~ah)|(?<=lil~ah))(?=(?:[aiu]|um~a)?\n)", "L~aAh"),
    ("taA(?<=\ntaA)(?=lL)", "ta-"),
    # A first alef before a cluster connects. Its vowel is the one typed, a in the article (which
    # would assimilate to t: iltaqa is a verb), u before u (but ibnu, ismu, imru'), and else i.
    ("\nAu(?={CLUSTER})", "\n@u-"),
    ("\nAi(?={CLUSTER})", "\n@i-"),
    ("\nA(?:a|(?!lt(?!~)))(?=l)(?={CLUSTER})", "\n@a-"),
    ("\nA(?={CLUSTER})(?=.(?:~|{LETTER}~?)u)(?!bnu|smu|mruW|{STEM_IN_I}uwA)", "\n@u-"),
    ("\nA(?={CLUSTER})", "\n@i-"),
    # Any other first alef is a hamza that was not typed.
    ("\nA(?=y{PLAIN})", "\nCi"),
    ("\nA(?=w{PLAIN})", "\nCu"),
    ("\nA(?!{VOWEL})", "\nCa"),
    # After a proclitic in a, a connecting alef is silent: wa-l-qamar, wa-ttaqu, ka-stikhdam. It is
    # a long a in walid and kaffa, and before the clusters of foreign names: Karl, Kartar.
    (
        "aA{AFTER_PROCLITIC}(?={CLUSTER})(?:(?=[tl]~)|(?<=waA)(?=.~.{LETTER}[aiu~]*{LETTER})"
        "|(?<![kl]aA)(?=liA|..~?{VOWEL})"
        "|(?<=kaA)(?=liA|l{LETTER}(?:~?{VOWEL}|(?<=M))|bn|sm|mr|..i..?aA))",
        "a-",
    ),
    ("aA{AFTER_PROCLITIC}(?=l[AM\n])", "a-"),
    ("A[iu](?:(?<=\n[wfbkl][ai]..)|(?<=\n[wf]a[bkl][ai]..)|(?<=liA.))(?={CLUSTER})", "-"),
    ("A(?={VOWEL})", "C"),
    # The article takes a helping i before a connecting alef: al-ittisal.
    ("lA(?={CLUSTER})", "li-"),
    ("iA(?={CLUSTER})", "i-"),
    ("il(?:(?<=\nlil)|(?<=\n[wf]alil))(?!{VOWEL})", "i-l"),
    # The plural's waw is marked for its helping vowel. Its alef is silent, as are those in mi'a
    # and after tanween.
    ("awu?A(?=\n)", "aw+"),
    ("A(?<=[iuFNKwMA]A)", ""),
    ("M", "CaA"),
    ("[OWIQ]", "C"),
    # Alef maksura is silent after tanween, a yeh without dots after i, and else a long a.
    ("[Yw](?<=[FNK].){PLAIN}", ""),
    ("Y(?:(?<=[i\n]Y)|(?=[aiuFNK~]))", "y"),
    ("iy(?![aiuFNK~AY])", "I"),
    ("uw(?![aiuFNK~AYI])", "U"),
    ("aA", "A"),
    ("a?Y", "A"),
    # The article's lam is lost in a doubled sun letter: ash-shams.
    ("l(?<!\nl)(?={SUN}~)", ""),
    ("d(?=t~)", ""),  # wajadtu
    ("p(?![aiuFNK]?\n)", "t"),
    ("F(?!\n)", "an"),
    ("N(?!\n)", "un"),
    ("K(?!\n)", "in"),
]
_COMPILED = [(re.compile(rule.format(**_CLASSES)), phones) for rule, phones in _RULES]
_DOUBLED = re.compile("(.)~")
# A letter on its own is said by its name, unless it is a particle with its vowel.
_LONE_LETTER = re.compile(f"\n(?![وفبكلأ][^{SHADDA}{SUKUN}\u064b-\u064d\n]\n)(.)[{MARKS}]*(?=\n)")


def _with_verb_vowel(alef: re.Match[str]) -> str:
    """The alef takes u if that is the stem's vowel, and else i."""
    return alef[0] + ("u" if alef.string[alef.end() + 3] == "u" else "i")


def in_dialect(symbols: str, dialect: Dialect) -> str:
    """The rules' phones as the dialect says them."""
    changed = {SYMBOLS[old]: SYMBOLS[new] for old, new in dialect.phones if old != new}
    return symbols.translate(str.maketrans(changed)) if changed else symbols


def in_standard_phones(pronunciation: str, standard: Dialect) -> str:
    """ASCII phones with the nearest of `standard` for each that only the dialects have."""
    own = dict(standard.phones)
    nearest = (DIALECT_PHONES.get(phone, phone) for phone in pronunciation.split(" "))
    return " ".join([own.get(phone, phone) for phone in nearest])


def to_phones(words: Sequence[str], dialect: Dialect) -> list[str]:
    """The phones of words with all their marks, in the order that `tidy_token` gives them."""
    text = "\n".join(["", *words, ""])
    text = _LONE_LETTER.sub(lambda match: "\n" + LETTER_NAMES[match[1]], text)
    text = to_buckwalter(regular_spelling(text), "safe")
    text = _LAM_IMPERATIVE.sub(_with_verb_vowel, text).replace("o", "")
    for rule, phones in _COMPILED:
        text = rule.sub(phones, text)
    return _DOUBLED.sub(lambda match: match[1] * 2, in_dialect(text, dialect)).split("\n")[1:-1]
