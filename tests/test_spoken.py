"""`score wer --normalize spoken`."""

import json
import random
from itertools import compress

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
        ("الساعة طنعش", "الساعة 12"),
        ("الساعة تسعة وربع", "الساعة 9:15"),
        ("الساعه تسعه و ربع", "الساعة 9:15"),
        ("الساعة ستة إلا ربع", "الساعة 5:45"),
        ("الساعة السادسة إلا ربعا", "الساعة 5:45"),
        ("الساعة خمسة وتلت", "الساعة 5:20"),
        ("معايا اتنين جنيه", "معايا 2 جنيه"),
        ("طناش ساعة", "12 ساعة"),
        ("خمسميات درهم", "500 درهم"),
        ("في الدرس الخامس", "في الدرس 5"),
        ("قال الدكتور أحمد", "قال د. أحمد"),
        ("إلى المدرسة مسؤول", "الي المدرسه مسئول"),
        ("مئة", "مائة"),
        ("گلت له", "قلت له"),
        ("ڭال ليه", "قال ليه"),
        ("ڭال ليه", "گال ليه"),
        ("فتح گوگل", "فتح جوجل"),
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
        ("أخذ ثلاثة", "أخذ 1/3"),
        ("الساعة خمسة وتلاتة", "الساعة 5:20"),
        ("الساعة خمسة إلا ربع", "الساعة 5:45"),
        ("الساعة ستة وربع", "الساعة 5:45"),
        ("قتل خمسة وعشرون", "قتل خمس وعشرين"),  # nobody wrote digits
        ("كاتب الدرس", "كتب الدرس"),
        ("كتبوا", "كتبه"),
        ("ذل", "زل"),
        ("گلت له", "كلت له"),
        ("گلب", "جلب"),
        ("قالت", "جالت"),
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


@pytest.mark.parametrize("dialect", ["egyptian", "levantine", "gulf", "moroccan"])
def test_a_dialects_numbers_match_their_own_digits_only(score, dialect):
    draw = random.Random(1).randint
    kinds = {
        "الساعة {}": lambda: f"{draw(1, 12)}:{draw(0, 11) * 5:02}",
        "نتقابل الساعة {} هناك": lambda: f"{draw(1, 12)}:{draw(0, 59):02}",
        "معايا {} جنيه": lambda: draw(1, 20),
        "بـ{} درهم": lambda: draw(1, 9) * 10 ** draw(1, 6),
        "دفعت {} ريال بس": lambda: f"{draw(1, 999)}.{draw(1, 99)}",
        "{} ساعة": lambda: draw(2, 48) / 2,
        "عندي {} كتاب": lambda: draw(1, 120),
        "وصل {}": lambda: draw(0, 10 ** draw(1, 7)),
        "زاد {}%": lambda: draw(1, 100),
        "المرة الـ{}": lambda: draw(1, 30),
        "يوم {}": lambda: f"{draw(1, 28)}/{draw(1, 12)}/{draw(1950, 2030)}",
    }
    pairs = [(line.format(a()), line.format(a())) for line, a in kinds.items() for _ in range(8)]
    lines, others = zip(*(pair for pair in pairs if pair[0] != pair[1]), strict=True)
    said = list(Normalizer(dialect=dialect).lines(lines))

    def wrong(*sides):
        return [bool(own.total) for own in score(*map("\n".join, sides)).by_utterance.values()]

    assert [*compress(lines, wrong(said, lines)), *compress(lines, wrong(lines, said))] == []
    assert list(compress(lines, wrong(said, others))) == list(lines)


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
