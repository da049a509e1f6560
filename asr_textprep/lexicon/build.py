"""From a corpus or a word list to one lexicon."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Unpack, get_args

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import map_chunks
from asr_textprep.corpus.folders import Kind, output_folder
from asr_textprep.corpus.notes import Note, Notes
from asr_textprep.corpus.parallel import rare_collections
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.decompose.schemes import Scheme
from asr_textprep.decompose.splitter import Splitter
from asr_textprep.diacritize.vowelizer import Vowelizer
from asr_textprep.errors import TextprepError, check_choice
from asr_textprep.lexicon.entries import Entry, Limits
from asr_textprep.lexicon.evidence import N_BEST, Evidence, Lexicographer, Sample
from asr_textprep.lexicon.existing import (
    ExistingLexicon,
    inventory_for,
    lexicon_file,
    read_lexicon,
    usual_jeem,
)
from asr_textprep.lexicon.exports import Export, least_probability, write_export
from asr_textprep.lexicon.mix import Mix
from asr_textprep.lexicon.variants import Units
from asr_textprep.models import ModelOptions, Models
from asr_textprep.normalize.cleaner import cleaner
from asr_textprep.pronounce.pronouncer import Pronouncer
from asr_textprep.script.dialect import MSA, Jeem
from asr_textprep.script.letters import JEEM
from asr_textprep.utterance import Utterance

LEXICON = Kind("lexicon", 1)


@dataclass(frozen=True)
class Lexicon:
    entries: list[Entry]
    notes: Notes
    dialects: Mix = field(default_factory=Mix)


def _sampled(
    models: Models,
    lexicographer: Lexicographer,
    stages: Sequence[Callable[[list[Utterance]], None]],
    tags: tuple[str, ...],
    lines: Sequence[str],
    notes: list[Note],
) -> Sample:
    utterances = cleaner(tags).normalized(lines, notes, models=models)
    for stage in stages:
        stage(utterances)
    return lexicographer.sample(utterances, notes)


def _check_mfa(corpus: Corpus, scheme: Scheme | None) -> None:
    if corpus.buckwalter or scheme not in (None, "d2+rejoin"):
        raise TextprepError(
            "MFA folds case and takes + and other signs for punctuation, which damages Buckwalter "
            "and marked clitics. Give it whole words in Arabic script."
        )


def _mismatches(
    file: Corpus, existing: ExistingLexicon, jeem: str | None, letter: str, mix: Mix
) -> list[str]:
    """A warning for each way in which the new entries sound unlike those of `existing`."""
    warnings = []
    if jeem and (earlier := usual_jeem(existing.entries, letter)) not in (None, jeem):
        warnings.append(
            f"{file.name} has the phone {earlier} for the letter jeem, and the new entries have "
            f"{jeem}. Give the --jeem and --dialect that it was built with"
            + (f", such as --jeem {earlier}." if mix.is_standard or earlier != "j" else ".")
        )
    if existing.entries and existing.is_standard and mix.option not in ("auto", "msa"):
        warnings.append(
            f"{file.name} lacks the dialects' phones, such as ee and oo, and so may its acoustic "
            "model. Without --dialect, the new entries keep to its phones."
        )
    return warnings


@rare_collections()
def build_lexicon(
    corpus: Corpus | PathLike,
    output: PathLike,
    *,
    units: Units = "phoneme",
    export: Export = "kaldi",
    scheme: Scheme | None = None,
    max_variants: int = Limits.max_variants,
    min_probability: float | None = None,
    min_count: float = Limits.min_count,
    extend: PathLike | None = None,
    jeem: Jeem = "j",
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = no_progress,
    **options: Unpack[ModelOptions],
) -> Lexicon:
    """Write a lexicon of the normalized words of `corpus` to the folder `output`.

    With a `scheme`, the headwords are its morphemes. `extend` is a lexicon whose entries are kept
    as they are, so that only the words that it lacks are added. `jeem` is that letter's
    phone, and `options` are as for `Models`.
    """
    check_choice("units", units, get_args(Units))
    check_choice("export", export, get_args(Export))
    check_choice("scheme", scheme or "d2", get_args(Scheme))
    corpus, notes, limits = (
        Corpus.of(corpus),
        Notes(),
        Limits(max_variants, least_probability(export, min_probability), min_count),
    )
    if export == "mfa":
        _check_mfa(corpus, scheme)
    earlier = None if extend is None else lexicon_file(extend)
    existing = read_lexicon(earlier, units) if earlier else ExistingLexicon()
    models, dialect = Models(**options), MSA.with_jeem(jeem)
    workers = models.workers(jobs, scheduler)
    vowelizer, pronouncer = Vowelizer(models), Pronouncer(models, dialect, corpus.tags)
    lexicographer = Lexicographer(vowelizer, pronouncer, limits)
    stages: list[Callable[[list[Utterance]], None]] = []
    stages += [partial(vowelizer, n_best=N_BEST)] if units != "grapheme" else []
    stages += [Splitter(models)] if scheme else []
    mix = Mix(models.dialect)
    evidence, stage = (
        Evidence(lexicographer),
        partial(_sampled, models, lexicographer, stages, corpus.tags),
    )
    with output_folder(output, LEXICON, [corpus.path]) as draft:
        chunks = checked_chunks(corpus, whole_words=True)
        for _, sample in map_chunks(stage, corpus, chunks, notes, workers, progress):
            evidence.add(sample)
            mix.add(sample.dialects, sample.lines)
        # A guess adds no phone to a lexicon that an acoustic model may have been trained on.
        is_standard = existing.is_standard if earlier and mix.option == "auto" else mix.is_standard
        listed = {entry.word for entry in existing.entries}
        (new,) = evidence.lexicons(units, [scheme], corpus.spell, workers, progress, is_standard)
        lexicon = existing.entries + [entry for entry in new if entry.word not in listed]
        counts = {corpus.spell(w): n for w, n in evidence.forms.token_counts(scheme).items()}
        inventory = inventory_for(units, existing, dialect, is_standard=is_standard)
        notes.warnings += mix.advice(corpus.name)
        if earlier and units == "phoneme":
            letter = corpus.spell(JEEM)
            own = jeem if mix.is_standard else usual_jeem(new, letter)
            notes.warnings += _mismatches(earlier, existing, own, letter, mix)
        notes.warnings += write_export(draft.path, export, lexicon, inventory, counts, existing)
        draft.details = {
            "settings": {"units": units, "export": export, "scheme": scheme, "jeem": jeem}
            | {"dialect": models.dialect}
            | asdict(limits),
            "dialects": dict(mix.lines),
            "inputs": [source.describe() for source in (corpus, *filter(None, [earlier]))],
        }
    return Lexicon(lexicon, notes, mix)
