"""Writes the files of a prepared corpus."""

import pickle
from collections import Counter, deque
from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate, pairwise, starmap
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np

from asr_textprep.backmap.tuples import write_tuple_model
from asr_textprep.corpus.data_directory import DataDirectory
from asr_textprep.corpus.extended import EXTENDED_FORMATS, Extension, write_extended
from asr_textprep.corpus.files import encode_lines, sha256
from asr_textprep.corpus.folders import output_folder
from asr_textprep.corpus.formats.record import Record
from asr_textprep.corpus.journal import Journal
from asr_textprep.corpus.parallel import Mapper
from asr_textprep.corpus.records import Corpus, Progress
from asr_textprep.corpus.tags import Tags
from asr_textprep.decompose.forms import FormCounts, Ids, TokenTable, as_sentences
from asr_textprep.decompose.schemes import Scheme
from asr_textprep.lexicon.entries import Entry
from asr_textprep.lexicon.evidence import Evidence, Lexicographer, Sample
from asr_textprep.lexicon.exports import write_export
from asr_textprep.lexicon.variants import Units, inventory
from asr_textprep.lm.text import counted_tokens
from asr_textprep.models.kinds import BACKMAPPER
from asr_textprep.ngram import Workspace, estimate_on_disk, write_arpa
from asr_textprep.ngram.count import Map
from asr_textprep.prepare import statistics
from asr_textprep.prepare.analysis import Transcripts
from asr_textprep.prepare.doubts import Doubts, as_word_list
from asr_textprep.prepare.flags import HEADER, Flagger
from asr_textprep.prepare.summary import (
    FLAGS,
    WORDS_TO_CHECK,
    InputSize,
    LexiconSize,
    ModelSize,
    Summary,
)
from asr_textprep.pronounce.spelling import in_standard_phones

_FIELDS = ("text_normalized", "text_vowelized", "text_d2", "text_phones", "text_flags")
_UNITS: tuple[Units, ...] = ("phoneme", "grapheme")
_LEXICON_PREFIXES: dict[Scheme | None, str] = {None: "", "d2": "d2-"}
_LANGUAGE_MODELS: dict[Scheme | None, str] = {None: "word", "d2": "d2"}
_PLOTTED: tuple[Scheme | None, ...] = (*_LANGUAGE_MODELS, "d2+al")


class FolderWriter:
    """The corpus is added first, then other text, and then the lexicons and models are written."""

    def __init__(
        self,
        folder: Path,
        lexicographer: Lexicographer,
        space: Workspace,
        spell: Callable[[str], str],
        progress: Progress,
    ) -> None:
        self._folder, self._space, self._spell, self._progress = folder, space, spell, progress
        self._pronouncer, self._evidence = lexicographer.pronouncer, Evidence(lexicographer)
        self._forms = self._evidence.forms
        # All the text as sentences of form ids, and for each form the words before its first.
        self._text, self._first_seen = space.column(np.int32), FormCounts()
        self._held_out, self._words, self._sentences = FormCounts(), 0, 0
        self._corpus_words = Counter[str]()
        self.summary = Summary()
        (folder / "lm").mkdir()

    def _append(self, name: str, lines: Iterable[str]) -> None:
        with (self._folder / name).open("ab") as file:
            file.write(encode_lines(lines))

    def _add(self, sample: Sample) -> tuple[Ids, list[list[str]]]:
        """Add lines to the lexicons and models. Returns their form ids, and each model's text."""
        known = len(self._forms.words)
        ids, lines, texts = self._evidence.add(sample), sample.lines, []
        self._text.append(as_sentences(ids, lines.lengths))
        forms, firsts = np.unique(ids, return_index=True)
        self._first_seen.add(forms[forms >= known], self._words + firsts[forms >= known])
        self._words += len(ids)
        for scheme, unit in _LANGUAGE_MODELS.items():
            running = list(map(self._forms.written(scheme).__getitem__, ids.tolist()))
            texts.append(list(map(self._spell, lines.lines(running))))
            sentences = filter(None, map(counted_tokens, texts[-1]))
            self._append(f"lm/{unit}.txt", map(" ".join, sentences))
        name, earlier, words = self.summary.inputs[-1]
        self.summary.inputs[-1] = InputSize(name, earlier + len(lines.lengths), words + len(ids))
        return ids, texts

    def add_text(self, corpus: Corpus, results: Iterable[tuple[list[Record], Sample]]) -> None:
        self.summary.inputs.append(InputSize(corpus.name, 0, 0))
        for _, sample in results:
            self._add(sample)

    def _hold_out(self, ids: Ids, lengths: list[int]) -> None:
        """Every tenth sentence of the corpus is the test set for the OOV plot."""
        numbers = self._sentences + np.greater(lengths, 0).cumsum()
        self._held_out.add(ids[(numbers % statistics.HELD_OUT == 0).repeat(lengths)])
        self._sentences = numbers[-1]

    def _flag(
        self,
        flagger: Flagger,
        chunk: list[Record],
        found: Transcripts,
        ids: Ids,
        tables: DataDirectory | None,
    ) -> list[str]:
        """Write each utterance's row of flags. Returns the names of its flags, as one text."""
        words, doubts = self._forms.written(None), found.uncertainty.doubts.tolist()
        running = list(map(words.__getitem__, ids.tolist()))
        bounds = pairwise(accumulate(found.sample.lines.lengths, initial=0))
        rows = [
            flagger.row(
                record,
                running[start:end],
                sum(doubts[start:end]),
                tables.seconds(record.id) if tables else record.seconds,
                dialect,
            )
            for record, (start, end), dialect in zip(
                chunk, bounds, found.sample.dialects, strict=True
            )
        ]
        self._append(FLAGS, map(str, rows))
        return [" ".join(row.flags) for row in rows]

    def _in_declared_phones(self, phones: str) -> str:
        """A line's phones, once the whole corpus has shown which ones its lexicons will have."""
        mix = self.summary.dialects
        has_strays = mix.is_standard and mix.is_guessed
        return in_standard_phones(phones, self._pronouncer.dialect) if has_strays else phones

    def _write_table(self, corpus: Corpus, chunks: Iterable[list[Extension]]) -> None:
        """The rows wait in a temporary file, since the last of them may decide the phone list."""
        self.summary.table = f"corpus.{corpus.format}"
        with TemporaryFile(dir=self._folder) as waiting:
            count = len([waiting.write(pickle.dumps(chunk)) for chunk in chunks])
            waiting.seek(0)
            rows = (
                (record, (*texts, self._in_declared_phones(phones), flags))
                for _ in range(count)
                for record, (*texts, phones, flags) in pickle.load(waiting)
            )
            with (self._folder / self.summary.table).open("wb") as stream:
                write_extended(stream, corpus, _FIELDS, rows)

    def add_corpus(
        self,
        corpus: Corpus,
        results: Iterable[tuple[list[Record], Transcripts]],
        tables: DataDirectory | None,
    ) -> None:
        self.summary.inputs.append(InputSize(corpus.name, 0, 0))
        doubts, spell = Doubts(self._forms, self._pronouncer), self._spell
        flagger = Flagger(corpus.name, Tags(corpus.tags), self.summary.flags)
        by_id: dict[str, dict[str, str]] = {}
        self._append(FLAGS, [HEADER])

        def added(chunk: list[Record], found: Transcripts) -> list[Extension]:
            """Write the chunk's transcripts, and give each utterance with its `_FIELDS`."""
            sample, vowelized, phones, uncertainty = found
            ids, (words, morphemes) = self._add(sample)
            self.summary.dialects.add(sample.dialects, sample.lines)
            self._hold_out(ids, sample.lines.lengths)
            doubts.add(uncertainty, ids, sample.lines.lengths, chunk)
            texts = {"normalized": words, "vowelized": [*map(spell, vowelized)], "d2": morphemes}
            names = [record.id for record in chunk]
            for name, lines in texts.items():
                rows = zip(names, lines, strict=True)
                self._append(f"text.{name}", (f"{id_} {line}".strip() for id_, line in rows))
            for name, lines in (texts | {"phones": phones}).items() if tables else ():
                by_id.setdefault(name, {}).update(zip(names, lines, strict=True))
            flags = self._flag(flagger, chunk, found, ids, tables)
            fields = zip(*texts.values(), phones or [""] * len(chunk), flags, strict=True)
            return list(zip(chunk, fields, strict=True))

        chunks = starmap(added, results)
        if corpus.format in EXTENDED_FORMATS:
            self._write_table(corpus, chunks)
        deque(chunks, 0)
        for name, text in by_id.items():
            assert tables
            if name == "phones":
                text = {id_: self._in_declared_phones(phones) for id_, phones in text.items()}
            tables.write(self._folder / "data" / name, text)
            self.summary.data_directories.append(f"data/{name}")
        self._progress(BACKMAPPER.name, None)
        with output_folder(self._folder / BACKMAPPER.name, BACKMAPPER) as draft:
            # Unpruned, since speech corpora repeat their prompts.
            write_tuple_model(draft, self._forms, self._text, self._space, "d2")
        counts = self._forms.token_counts(None)
        self._corpus_words = Counter({spell(word): count for word, count in counts.items()})
        self.summary.notes.warnings += self.summary.dialects.advice(corpus.name) or doubts.notices(
            corpus.name, counts
        )
        self.summary.doubtful_words = doubts.words(counts, self._evidence.counts.total())
        self._append(WORDS_TO_CHECK, as_word_list(self.summary.doubtful_words))

    def _write_lexicon(self, name: str, units: Units, lexicon: list[Entry]) -> None:
        self._progress(name, None)
        plots, is_standard = self.summary.plots, self.summary.dialects.is_standard
        names = inventory(units, self._pronouncer.dialect, is_standard=is_standard)
        write_export(self._folder / name, "kaldi", lexicon, names)
        variants = statistics.variants_per_word(lexicon)
        self.summary.lexicons[name] = LexiconSize(sum(variants.values()), len(lexicon))
        if units == "phoneme":
            plots.variants[name] = variants
            plots.phones = plots.phones or statistics.phone_counts(
                lexicon, self._corpus_words, names
            )

    def write_lexicons(self, workers: Mapper) -> None:
        for units in _UNITS:
            schemes = list(_LEXICON_PREFIXES)
            lexicons = self._evidence.lexicons(
                units,
                schemes,
                self._spell,
                workers,
                self._progress,
                self.summary.dialects.is_standard,
            )
            for prefix in _LEXICON_PREFIXES.values():
                self._write_lexicon(f"dict/{prefix}{units}", units, lexicons.pop(0))
        del self._evidence

    def _write_model(
        self, tokens: TokenTable, order: int, map_: Map, stream: IO[bytes]
    ) -> list[int]:
        text = tokens.rewrite(self._text, self._space.column(np.int32))
        model = estimate_on_disk(tokens.vocabulary, text, order, self._space, map_=map_)
        write_arpa(model, stream)
        return model.counts

    def write_models(self, order: int, journal: Journal, map_: Map) -> None:
        plots, size = self.summary.plots, len(self._forms.words)
        counts, held_out = self._forms.counts.up_to(size), self._held_out.up_to(size)
        for scheme in _PLOTTED:
            tokens = self._forms.tokens(scheme, lambda form: counted_tokens(self._spell(form)))
            label, first_seen = scheme or "words", self._first_seen.up_to(size)
            plots.growth[label] = statistics.growth(tokens, first_seen, self._words)
            plots.out_of_vocabulary[label] = statistics.out_of_vocabulary(tokens, counts, held_out)
            if unit := _LANGUAGE_MODELS.get(scheme):
                self._progress(name := f"lm/{unit}.arpa.gz", None)
                kept = journal.under(order, sha256(self._folder / f"lm/{unit}.txt"))
                ngrams = kept.file(
                    self._folder / name, partial(self._write_model, tokens, order, map_)
                )
                self.summary.language_models[name] = ModelSize(int(counts @ tokens.sizes), ngrams)
