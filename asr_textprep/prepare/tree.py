"""Writes the files of a prepared corpus."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from asr_textprep.backmap.tuples import tuples_of, write_tuple_model
from asr_textprep.corpus.data_directory import DataDirectory
from asr_textprep.corpus.files import encode_lines, sha256
from asr_textprep.corpus.folders import output_folder
from asr_textprep.corpus.formats.record import Record
from asr_textprep.corpus.journal import Journal
from asr_textprep.corpus.records import Corpus, Progress
from asr_textprep.decompose.schemes import Scheme
from asr_textprep.lexicon.collector import Collector, Counted, Plan, Variety
from asr_textprep.lexicon.exports import write_export
from asr_textprep.lexicon.variants import INVENTORIES
from asr_textprep.lm.text import counted_tokens
from asr_textprep.models.kinds import BACKMAPPER
from asr_textprep.ngram import NumberedText, estimate, write_arpa
from asr_textprep.ngram.count import Map
from asr_textprep.prepare import statistics
from asr_textprep.prepare.analysis import Analysed
from asr_textprep.prepare.doubts import Doubts, as_word_list
from asr_textprep.prepare.summary import WORDS_TO_CHECK, InputSize, LexiconSize, ModelSize, Summary

LEXICONS = {
    "dict/phoneme": Variety("phoneme"),
    "dict/grapheme": Variety("grapheme"),
    "dict/d2-phoneme": Variety("phoneme", "d2"),
    "dict/d2-grapheme": Variety("grapheme", "d2"),
}
ONLY_PLOTTED: tuple[Scheme, ...] = ("d2+al",)
_LANGUAGE_MODELS: dict[Scheme | None, str] = {None: "word", "d2": "d2"}

Results = Iterable[tuple[list[Record], Analysed]]


def _write_model(
    words: list[str], tokens: NDArray[np.int32], order: int, map_: Map, stream: IO[bytes]
) -> list[int]:
    model = estimate(words, tokens, order, map_=map_)
    write_arpa(model, stream)
    return model.counts


class Tree:
    """The corpus is added first, then other text, and then the rest is written."""

    def __init__(
        self, folder: Path, plan: Plan, spell: Callable[[str], str], progress: Progress
    ) -> None:
        self._folder, self._plan, self._spell, self._progress = folder, plan, spell, progress
        self._collector = Collector(plan)
        self._text = self._collector.text
        self._corpus_words, self._corpus_lines = Counter[str](), 0
        self.summary = Summary()
        (folder / "lm").mkdir()

    def _append(self, name: str, lines: Iterable[str]) -> None:
        with (self._folder / name).open("ab") as file:
            file.write(encode_lines(lines))

    def _add(self, name: str, counted: Counted) -> list[list[str]]:
        """Add lines to the lexicons and language models. Gives them as words and as morphemes."""
        forms, lines, _ = counted
        self._collector.add(counted)
        texts = []
        for scheme, unit in _LANGUAGE_MODELS.items():
            written = list(map(self._spell, self._text.written(scheme, forms)))
            texts.append([" ".join(map(written.__getitem__, line)) for line in lines])
            sentences = filter(None, map(counted_tokens, texts[-1]))
            self._append(f"lm/{unit}.txt", map(" ".join, sentences))
        _, earlier, words = self.summary.inputs[-1]
        self.summary.inputs[-1] = InputSize(
            name, earlier + len(lines), words + sum(map(len, lines))
        )
        return texts

    def add_text(self, corpus: Corpus, results: Results) -> None:
        self.summary.inputs.append(InputSize(corpus.name, 0, 0))
        for _, (counted, *_) in results:
            self._add(corpus.name, counted)

    def add_corpus(self, corpus: Corpus, results: Results, tables: DataDirectory | None) -> None:
        self.summary.inputs.append(InputSize(corpus.name, 0, 0))
        doubts, tuples, spell = Doubts(), NumberedText(), self._spell
        by_id: dict[str, dict[str, str]] = {}
        for chunk, (counted, vowelized, phones, found) in results:
            words, morphemes = self._add(corpus.name, counted)
            texts = {"normalized": words, "vowelized": [*map(spell, vowelized)], "d2": morphemes}
            ids = [record.id for record in chunk]
            for name, lines in texts.items():
                rows = zip(ids, lines, strict=True)
                self._append(f"text.{name}", (f"{id_} {line}".strip() for id_, line in rows))
            for name, lines in (texts | {"phones": phones}).items() if tables else ():
                by_id.setdefault(name, {}).update(zip(ids, lines, strict=True))
            pairs = tuples_of(*(self._text.written(s, counted[0]) for s in ("d2", None)))
            tuples.extend([pairs[place] for place in line] for line in counted[1] if line)
            doubts.add(found, chunk)
        for name, text in by_id.items():
            assert tables
            tables.write(self._folder / "data" / name, text)
            self.summary.data_directories.append(f"data/{name}")
        self._progress(BACKMAPPER.name, None)
        with output_folder(self._folder / BACKMAPPER.name, BACKMAPPER) as draft:
            # Unpruned, since speech corpora repeat their prompts.
            write_tuple_model(draft, tuples, "d2")
        self._review(corpus, doubts)

    def _review(self, corpus: Corpus, doubts: Doubts) -> None:
        counts, uses = self._text.token_counts(None), self._collector.uses[0]
        self._corpus_words = Counter({self._spell(word): n for word, n in counts.items()})
        self._corpus_lines = self._text.numbered.sentences
        self.summary.notes.warnings += doubts.notices(corpus.name, counts)
        self.summary.doubtful_words = doubts.words(
            counts, uses, lambda w: self._plan.spelling(w)[0]
        )
        self._append(WORDS_TO_CHECK, as_word_list(self.summary.doubtful_words))

    def write_lexicons(self, journal: Journal) -> None:
        lexicons = self._collector.lexicons(journal, self._spell, self._progress)
        del self._collector
        plots = self.summary.plots
        for name, variety in LEXICONS.items():
            self._progress(name, None)
            lexicon = list(lexicons.pop(0))
            write_export(self._folder / name, "kaldi", lexicon, INVENTORIES[variety.units])
            variants = statistics.variants_per_word(lexicon)
            self.summary.lexicons[name] = LexiconSize(sum(variants.values()), len(lexicon))
            if variety.units == "phoneme":
                plots.variants[name] = variants
                plots.phones = plots.phones or statistics.phone_counts(lexicon, self._corpus_words)

    def write_models(self, order: int, journal: Journal, map_: Map) -> None:
        plots, text = self.summary.plots, self._text
        for scheme in (*_LANGUAGE_MODELS, *ONLY_PLOTTED):
            words, tokens = text.tokens(scheme, lambda form: counted_tokens(self._spell(form)))
            plots.growth[scheme or "words"] = statistics.growth(tokens, text.numbered.tokens)
            curve = statistics.out_of_vocabulary(words, tokens, self._corpus_lines)
            plots.out_of_vocabulary[scheme or "words"] = curve
            if unit := _LANGUAGE_MODELS.get(scheme):
                self._progress(name := f"lm/{unit}.arpa.gz", None)
                kept = journal.under(order, sha256(self._folder / f"lm/{unit}.txt"))
                write = partial(_write_model, words, tokens, order, map_)
                size = len(tokens) - 2 * text.numbered.sentences
                self.summary.language_models[name] = ModelSize(
                    size, kept.file(self._folder / name, write)
                )
