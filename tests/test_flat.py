"""The networks and corrections of Abandah et al."""

from itertools import combinations

import pytest
import strategies
import torch
from hypothesis import given, settings

from asr_textprep import TextprepError
from asr_textprep.diacritize import Diacritizer, train_diacritizer
from asr_textprep.diacritize.bilstm.training.loop import _noisy
from asr_textprep.diacritize.flat import networks
from asr_textprep.diacritize.flat.codes import from_outputs, to_outputs
from asr_textprep.diacritize.flat.corrections import Dictionary, correct_fathas, correct_letters
from asr_textprep.script.buckwalter import from_buckwalter
from asr_textprep.script.letters import DAMMA, FATHA, SHADDA, strip_marks
from asr_textprep.script.words import parse_word

SENTENCES = [from_buckwalter(x) for x in ("kataba Ealiy~N", "hiya kutubN", "fiy Aloqamari")]


def word(buckwalter):
    return parse_word(from_buckwalter(buckwalter))


@pytest.fixture(scope="module", params=["one-to-one", "one-to-many"])
def trained(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("flat")
    (folder / "a.txt").write_text("\n".join(SENTENCES), "utf-8")
    options = {"network": request.param, "layers": 1, "steps": 70, "corrections": []}
    train_diacritizer([folder / "a.txt"], folder / "model", **options)
    return Diacritizer(folder / "model")


def test_each_network_learns_its_text_without_corrections(trained):
    assert list(trained.lines(map(strip_marks, SENTENCES))) == SENTENCES


@settings(max_examples=25)
@given(lines=strategies.lines)
def test_they_only_add_marks_to_each_line_on_its_own(trained, lines):
    results = list(trained.lines(lines))
    assert results == list(map(trained, lines)) == list(trained.lines(results))
    assert list(map(strip_marks, results)) == list(map(strip_marks, lines))


def test_the_transducer_s_loss_sums_over_every_alignment():
    torch.manual_seed(0)
    blanks, writes, frames, outputs = -torch.rand(1, 5, 4), -torch.rand(1, 5, 3), 4, 2
    paths = []
    for writing in combinations(range(frames + outputs - 1), outputs):
        t = u = total = 0
        for turn in range(frames + outputs):
            total += (writes if turn in writing else blanks)[0, t, u]
            t, u = t + (turn not in writing), u + (turn in writing)
        paths.append(total)
    loss = networks.transducer_loss(blanks, writes, torch.tensor([frames]), torch.tensor([outputs]))
    assert loss.item() == pytest.approx(-torch.stack(paths).logsumexp(0).item(), abs=1e-5)


def test_weight_noise_has_its_size_and_is_taken_off_again():
    layer = torch.nn.Linear(100, 100)
    clean = layer.weight.clone()
    with _noisy(layer, 0.075):
        assert (layer.weight - clean).std().item() == pytest.approx(0.075, rel=0.05)
    assert layer.weight.equal(clean)


def test_a_wrong_or_missing_letter_keeps_the_marks_in_their_places():
    line = [(1, FATHA), (2, SHADDA + DAMMA), (3, ""), (4, FATHA)]
    assert from_outputs(to_outputs(line)) == line
    assert correct_letters([1, 9, 3, 4], line) == [FATHA, SHADDA + DAMMA, "", FATHA]
    assert correct_letters([1, 9, 2, 3, 4], line) == [FATHA, "", SHADDA + DAMMA, "", FATHA]


@pytest.mark.parametrize(
    ("found", "corrected"),
    [
        *[("AlT~uAlibu", "AlT~aAlibu"), ("madorasupN", "madorasapN"), ("ramiY", "ramaY")],
        *[("lanuA", "lanaA"), ("liAEibN", "laAEibN")],
        *((form, form) for form in ("miA}apN", "biAsomi", "biAloqalami", "AliAsomu", "katabuwA")),
    ],
)
def test_the_fatha_correction_and_its_exceptions(found, corrected):
    assert correct_fathas(word(found)) == word(corrected)


@pytest.mark.parametrize(
    ("found", "typed", "corrected"),
    [
        ("kitaba", "ktb", "kataba"),
        ("katabu", "ktb", "katabu"),
        ("kutaba", "kutb", "kutiba"),
        ("qilima", "qlm", "qilima"),
    ],
)
def test_the_dictionary_correction(found, typed, corrected):
    dictionary = Dictionary(map(from_buckwalter, ["kataba", "kutiba"]))
    assert dictionary.correct(word(found), word(typed)) == word(corrected)


@pytest.mark.parametrize(
    "options",
    [
        {"network": "one-to-one", "fine_tune": True},
        {"layers": 0},
        {"weight_noise": -1},
        {"corrections": []},
    ],
)
def test_options_that_do_not_fit_are_refused(write, tmp_path, options):
    with pytest.raises(TextprepError, match=r"network|layers|noise"):
        train_diacritizer([write("a.txt", SENTENCES[0])], tmp_path / "model", **options)
