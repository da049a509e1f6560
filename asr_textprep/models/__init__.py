"""The models in use: one value that every stage is given. The bundled ones lie in this folder."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypedDict, get_args

from asr_textprep.corpus.files import PathLike, sha256
from asr_textprep.corpus.folders import kind_of
from asr_textprep.corpus.parallel import Workers
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError, check_choice, require_extra
from asr_textprep.models.handles import BUNDLED, ModelHandle
from asr_textprep.models.kinds import (
    DECOMPOSER,
    DIACRITIZER,
    DIALECT_MODEL,
    IDENTIFIER,
    LAYERED,
    LOADERS,
    MODEL_NAMES,
    Device,
    EngineName,
    Loader,
)
from asr_textprep.script.dialect import DialectOption

Words = Corpus | PathLike | Mapping[str, str]


class DiacritizerOptions(TypedDict, total=False):
    """The arguments of `Models`, besides `model`, for a stage that vowelizes."""

    words: Words | None
    device: Device
    encoder: str | None
    dialect: DialectOption


class VowelOptions(DiacritizerOptions, total=False):
    """The same with `model`."""

    model: PathLike | None


class ModelOptions(VowelOptions, total=False):
    """The arguments of `Models` for a stage that also splits."""

    splitter: PathLike | None
    morph_db: PathLike | None


@dataclass(frozen=True, eq=False)
class WordFile:
    """The name and the numbered lines of the user's word list."""

    name: str
    lines: tuple[tuple[int, str], ...]


def _as_word_file(words: Mapping[str, str]) -> WordFile:
    """A mapping as the lines of a word list, numbered in its order."""
    for pair in words.items():
        if not all(isinstance(part, str) and part.strip() for part in pair):
            raise TextprepError(f"words has the entry {pair!r}. Map a word to its vowelized form.")
    lines = ("\t".join(" ".join(part.split()) for part in pair) for pair in words.items())
    return WordFile("words", tuple(enumerate(lines, 1)))


def check_device(device: Device) -> None:
    check_choice("device", device, get_args(Device))
    if device == "cuda":
        require_extra("train", "torch")
        import torch

        if not torch.cuda.is_available():
            raise TextprepError(
                "torch finds no CUDA device. Install a CUDA build of torch, or leave --device out."
            )


def _diacritizer_loader(folder: PathLike | None, engine: EngineName | None) -> Loader:
    """The loader for the folder's kind, or else one that will refuse it and say why."""
    if engine:
        check_choice("engine", engine, get_args(EngineName))
    if engine == "layered" and folder is None:
        raise TextprepError(
            "the layered engine has no bundled model. Make one with "
            "'train layered VOWELIZED.txt -o DIR', and give --model DIR."
        )
    loader = LOADERS.get((folder and kind_of(folder)) or "")
    if loader and loader.engine and engine in (None, loader.engine):
        return loader
    return LOADERS[(LAYERED if engine == "layered" else DIACRITIZER).name]


class Models:
    """The models and the word list of one job. What is not named is the bundled one.

    `model` is a diacritizer's folder or a bundled one's name, `encoder` the pretrained encoder of
    a model that has one, and `words` a file of words whose marks are fixed, or a mapping from
    written to vowelized forms. `splitter` is a folder from `train_decomposer`, and `morph_db` a
    camel-tools database to take its candidates from.

    `dialect` is that of every line, or ``auto`` to decide for each. `model` can also be a folder
    from `train_dialect`, which then reads the lines in dialect.
    """

    def __init__(
        self,
        model: PathLike | None = None,
        *,
        engine: EngineName | None = None,
        words: Words | None = None,
        device: Device = "cpu",
        encoder: str | None = None,
        splitter: PathLike | None = None,
        morph_db: PathLike | None = None,
        dialect: DialectOption = "auto",
    ) -> None:
        check_choice("dialect", dialect, get_args(DialectOption))
        self.settings: dict[str, Any] = {"model": model and str(model), "words": None}
        """For a manifest: the options as they were given, with the word list's checksum."""
        is_name = model in MODEL_NAMES
        for_dialects = model and not is_name and kind_of(model) == DIALECT_MODEL.name
        own, model = (model, None) if for_dialects else (None, model)
        self.dialect_model = ModelHandle(LOADERS[DIALECT_MODEL.name], own)
        self.identifier = ModelHandle(LOADERS[IDENTIFIER.name], None)
        loader = _diacritizer_loader(BUNDLED / str(model) if is_name else model, engine)
        if device != "cpu" and "device" not in loader.options:
            raise TextprepError("only the two-level BiLSTM runs on a GPU. Leave --device out.")
        if encoder and "encoder" not in loader.options:
            raise TextprepError("this model has no pretrained encoder. Leave --encoder out.")
        check_device(device)
        given = {"device": device, "encoder": encoder}
        options = {name: given[name] for name in loader.options}
        self.diacritizer = ModelHandle(loader, model, bundled=is_name, **options)
        keeps_to_msa = dialect == "auto" and self.diacritizer.is_from_first_release
        self.dialect: DialectOption = "msa" if keeps_to_msa else dialect
        self.settings["dialect"] = self.dialect
        self.decomposer = ModelHandle(LOADERS[DECOMPOSER.name], splitter)
        self.morph_db = None if morph_db is None else Path(morph_db).absolute()
        self.paths = [
            self.diacritizer.folder,
            self.decomposer.folder,
            self.dialect_model.folder,
            *filter(None, [self.morph_db]),
        ]
        """What is read, and so must not be written over."""
        self.words: WordFile | None = None
        if isinstance(words, Mapping):
            self.words, self.settings["words"] = _as_word_file(words), {"entries": dict(words)}
        elif words is not None:
            file = words if isinstance(words, Corpus) else Corpus(words, format="text")
            self.words = WordFile(file.name, tuple(file.lines()))
            self.paths.append(file.path)
            self.settings["words"] = file.describe()
        named = {"encoder": encoder, "splitter": splitter, "morph_db": morph_db}
        self.settings |= {name: str(value) for name, value in named.items() if value}

    def in_dialect(self, dialect: DialectOption) -> Self:
        """The same models for text in this dialect."""
        models = copy(self)
        models.dialect = dialect
        return models

    def workers(self, jobs: int, scheduler: str | None) -> Workers:
        """Up to `jobs` processes: for a large model, as many as the memory holds, or one a GPU."""
        workers, gigabytes = Workers(jobs, scheduler), self.diacritizer.loader.gigabytes
        if not gigabytes:
            return workers
        import psutil

        room = int(psutil.virtual_memory().available / 1e9 / gigabytes)
        on_cpu = self.diacritizer.options.get("device") == "cpu"
        return Workers(max(1, min(jobs, room * on_cpu)), scheduler)

    @property
    def fingerprint(self) -> tuple[object, ...]:
        """Differs for any two sets of models that can give different results."""
        handles = self.diacritizer, self.decomposer, self.dialect_model, self.identifier
        files = self.dialect, *(handle.checksum for handle in handles)
        database = self.morph_db and sha256(self.morph_db)
        return *files, self.words and self.words.lines, database, *self.diacritizer.options.values()
