"""What is said of a folder of the wrong kind."""

import pytest
from conftest import ROOT

from asr_textprep import TextprepError
from asr_textprep.corpus.folders import Kind, open_model, output_folder
from asr_textprep.models.kinds import DIACRITIZER, LAYERED, LOADERS

WORDING = {
    "diacritizer": ("a diacritizer", "train diacritizer"),
    "accurate diacritizer": ("an accurate diacritizer", "train teacher"),
    "flat diacritizer": ("a flat diacritizer", "train diacritizer"),
    "layered diacritizer": ("a layered diacritizer", "train layered"),
    "dialects": ("a dialect model", "train dialect"),
    "decomposer": ("a decomposer", "train decomposer"),
    "backmapper": ("a backmapper", "train backmapper"),
    "english": ("an English letter-to-sound model", "train english"),
    "identifier": ("an identifier", "recipes/identifier/train.py"),
}


def written(folder, kind):
    with output_folder(folder, kind):
        return folder


@pytest.mark.parametrize("name", LOADERS)
def test_the_wrong_kind_is_named_with_a_command_that_exists(cli, tmp_path, name):
    kind, (noun, command), lexicon = LOADERS[name].kind, WORDING[name], Kind("lexicon", 1)
    with pytest.raises(TextprepError, match=f"lexicon, not {noun}. Give a folder from '{command}'"):
        open_model(written(tmp_path / "a", lexicon), kind, ())
    with pytest.raises(TextprepError, match=f"holds {noun}, not a lexicon. Choose"):
        written(written(tmp_path / "b", kind), lexicon)
    with pytest.raises(TextprepError, match=f"the folder that holds {noun}"):
        open_model(tmp_path / "c", kind, ())
    assert (ROOT / command).is_file() or cli(*command.split(), "--help").returncode == 0


def test_one_diacritizer_is_told_from_another(tmp_path):
    with pytest.raises(TextprepError, match="not a diacritizer of the default kind"):
        open_model(written(tmp_path / "a", LAYERED), DIACRITIZER, ())
