"""`score wer --normalize spoken`."""

import json
import random

import pytest

from asr_textprep import TextprepError
from asr_textprep.corpus import Corpus
from asr_textprep.normalize import Normalizer
from asr_textprep.score import score_wer, spellings
from asr_textprep.script.tables import read_table

DIALECT = "مش كده "


@pytest.fixture
def score(write):
    def run(reference, hypothesis, **options):
        files = [
            Corpus(write(*own), format="text") for own in [("r", reference), ("h", hypothesis)]
        ]
        return score_wer(files[:1], files[1], normalize="spoken", **options).references[0]

    return run


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("قتل خمسة وعشرون شخصا في عام ألفين وسبعة عشر", "قتل 25 شخصاً في عام 2017."),
        ("قتل خمس و عشرين شخصا", "قتل ٢٥ شخصا"),
        ("عندي خمستاشر جنيه", "عندي 15 جنيه"),
        ("دفع تلتمية وخمسين", "دفع 350"),
        ("دفع ثلاث مئة", "دفع 300"),
        ("دفع خمس تلاف", "دفع 5,000"),
        ("دفع ألفي ريال", "دفع 2000 ريال"),
        ("وصل ألفا جندي", "وصل 2000 جندي"),
        ("زاد عشرين بالمية", "زاد 20%"),
        ("زاد ثلاثة فاصل خمسة", "زاد 3.5"),
        ("ثمنه خمسة دولار", "ثمنه $5"),
        ("الساعة عشرة ونص", "الساعة 10:30"),
        ("في الدرس الخامس", "في الدرس 5"),
        ("قال الدكتور أحمد", "قال د. أحمد"),
        ("إلى المدرسة مسؤول", "الي المدرسه مسئول"),
        ("مئة", "مائة"),
        ("ما لوش", "مالوش"),
        ("برضه وبرضه", "برضو وبرضو"),
        ("عبد الله و أخوه", "عبدالله وأخوه"),
        ("قال [موسيقى] نعم <UNK>", "اااا قال نعم"),
        ("فتح @@LAT(Zoom)", "فتح zoom"),
        ("ما قلتلهاش كده", "مقولتلهاش كدا"),
    ],
)
def test_what_sounds_the_same_is_no_error(score, first, second):
    assert score(first, second).errors.total == score(second, first).errors.total == 0


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("قتل خمسة وعشرون", "قتل 26"),
        ("قتل خمسة وعشرون", "قتل 52"),
        ("قتل خمسة عشر", "قتل 50"),
        ("وصل ألف جندي", "وصل 2000 جندي"),
        ("أخذ ثلث المال", "أخذ 3 المال"),
        ("قتل خمسة وعشرون", "قتل خمس وعشرين"),  # nobody wrote digits
        ("كاتب الدرس", "كتب الدرس"),
        ("كتبوا", "كتبه"),
        ("ذل", "زل"),
        ("حربهم", "هربهم"),
        ("البيت", "بيت"),
        ("أنت متأكد", "أنتم تأكد"),
        (DIALECT + "للطفل", DIALECT + "لطفل"),
        (DIALECT + "عاملة", DIALECT + "عملة"),
        (DIALECT + "بيقول", DIALECT + "بقول"),
        (DIALECT + "انا", DIALECT + "انه"),
        (DIALECT + "عليا", DIALECT + "عليه"),
        (DIALECT + "المواقع", DIALECT + "الموقع"),
        (DIALECT + "ما اعرفش", DIALECT + "اعرف"),
    ],
)
def test_what_sounds_different_is_an_error(score, first, second):
    assert score(first, second).errors.total and score(second, first).errors.total


def test_every_rule_equates_its_example(score):
    rules = read_table(spellings.__file__, "respellings")
    pairs = [[DIALECT * (r[0] == "dialect") + own for own in r[3].split("=")] for r in rules]
    result = score(*("\n".join(side) for side in zip(*pairs, strict=True)))
    assert len(pairs) > 30
    assert [pairs[int(n) - 1] for n, own in result.by_utterance.items() if own.total] == []


def test_digits_match_their_own_value_only(score):
    """Said in one case and gender, and written where it is read in the other."""
    values = [n for n in random.Random(1).sample(range(9000), 150) if n % 100 > 10]
    said = Normalizer().lines(f"إلى {value} امرأة" for value in values)
    spoken = "\n".join(" ".join(line.split()[1:-1]) for line in said)
    for shift, wrong in ((0, 0), (1, len(values)), (10, len(values)), (1000, len(values))):
        result = score(spoken, "\n".join(str(value + shift) for value in values))
        assert sum(bool(own.total) for own in result.by_utterance.values()) == wrong


def test_the_reference_keeps_its_count_of_words(score):
    assert score("ما لوش دعوة", "مالوش فكرة").errors == (3, 1, 0, 0)
    assert score("مالوش دعوة", "ما لوش فكرة").errors == (2, 1, 0, 0)


def test_alternatives_and_several_references(write):
    references = [write("a.txt", "{ما لوش / لا} دعوة بيه"), write("b.txt", "مالوش دعوة خالص")]
    result = score_wer(references, write("h.txt", "ما لوش فكرة خالص"), normalize="spoken")
    assert [own.errors.total for own in result.references] == [2, 1]
    assert result.combined == (4, 1, 0, 0)


@pytest.mark.parametrize("between", ["\t", ",", "، "])
def test_a_file_of_variants(cli, write, between):
    write("r.txt", "فتح بالواتس اب و zoom")
    write("h.txt", "فتح بالوتساب و زووم")
    write("v.csv", f"# mine\n\nواتس آب{between}وتساب\nZoom{between}زوم{between}زووم\n")
    run = cli(
        "score", "wer", "r.txt", "h.txt", "--normalize", "spoken", "--variants", "v.csv", "--json"
    )
    assert json.loads(run.stdout)["references"][0]["wer"] == 0


def test_variants_that_would_do_nothing_are_refused(score, write):
    with pytest.raises(TextprepError, match="v:1: give two or more"):
        score("لا", "لا", variants=write("v", "زوم زووم"))
    with pytest.raises(TextprepError, match="--normalize spoken"):
        score_wer([write("r", "لا")], write("h", "لا"), variants=write("v", "زوم,زووم"))
