"""The kinds of model folder, and the table from each kind to its loader."""

from typing import Literal, NamedTuple

from asr_textprep.corpus.folders import Kind

Device = Literal["cpu", "cuda"]
EngineName = Literal["bilstm", "layered"]

DIACRITIZER = Kind("diacritizer", 1, "train diacritizer")
ACCURATE = Kind("accurate diacritizer", 1, "train teacher")
FLAT = Kind("flat diacritizer", 1, "train diacritizer")
LAYERED = Kind("layered diacritizer", 1, "train layered")
DECOMPOSER = Kind("decomposer", 1, "train decomposer")
BACKMAPPER = Kind("backmapper", 1, "train backmapper")
ENGLISH = Kind("english", 1, "train english")
DIALECT_MODEL = Kind("dialects", 1, "train dialect")
IDENTIFIER = Kind("identifier", 1, "recipes/identifier/train.py")


class Loader(NamedTuple):
    """How to open a folder of one kind, and what the model in it can do."""

    kind: Kind
    function: str
    """As ``module:name``, imported on first use. It takes the folder, and `options` by name."""
    options: tuple[str, ...] = ()
    """Which of ``device`` and ``encoder`` the model takes."""
    engine: EngineName | None = None
    """Only a diacritizer has one."""
    splits: bool = False
    """Whether its readings say which proclitics a word has."""
    respells: bool = True
    """Whether its readings correct hamza and dots."""
    gigabytes: float = 0
    """For a large model, the memory that each process needs."""


LOADERS = {
    loader.kind.name: loader
    for loader in (
        Loader(
            DIACRITIZER,
            "asr_textprep.diacritize.bilstm.loading:load_bilstm",
            ("device",),
            "bilstm",
            splits=True,
        ),
        Loader(
            ACCURATE,
            "asr_textprep.diacritize.accurate.loading:load_accurate",
            ("device", "encoder"),
            "bilstm",
            splits=True,
            gigabytes=3.5,
        ),
        Loader(FLAT, "asr_textprep.diacritize.flat.engine:Flat", engine="bilstm", respells=False),
        Loader(LAYERED, "asr_textprep.diacritize.layered.engine:Layered", engine="layered"),
        Loader(DIALECT_MODEL, "asr_textprep.diacritize.dialects.engine:DialectModel"),
        Loader(DECOMPOSER, "asr_textprep.decompose.vocabulary:MorphemeModel"),
        Loader(BACKMAPPER, "asr_textprep.backmap.tuples:TupleModel"),
        Loader(ENGLISH, "asr_textprep.english.model:load_english"),
        Loader(IDENTIFIER, "asr_textprep.identify:Identifier"),
    )
}
# The names that --model takes besides paths. Each is that of a folder beside this file.
MODEL_NAMES = ("accurate",)
