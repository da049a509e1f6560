"""Running a stage over text: one string, many lines, or whole files."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count, islice, takewhile
from typing import IO, Any, TypeVar

from asr_textprep.corpus.checks import check_no_alternatives, misreadings
from asr_textprep.corpus.decoding import check_length
from asr_textprep.corpus.files import (
    STANDARD_STREAM,
    PathLike,
    check_not_read,
    is_among,
    output_file,
)
from asr_textprep.corpus.formats.ctm import TimedWords
from asr_textprep.corpus.formats.record import Record
from asr_textprep.corpus.notes import Digest, Note, Notes, digest
from asr_textprep.corpus.parallel import Mapper, Workers, rare_collections
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.corpus.sclite_markup import SCLITE_FORMATS, around_markup
from asr_textprep.corpus.shards import Shard
from asr_textprep.errors import NotTextError, TextprepError

Result = TypeVar("Result")
Stage = Callable[[Sequence[str], list[Note]], Result]

_BATCH_LINES = 1000


def _run_stage(stage: Stage[Result], lines: Any) -> tuple[Result, Digest]:
    notes: list[Note] = []
    return stage(lines, notes), digest(notes)


def _texts(chunk: list[Record]) -> list[str]:
    return [record.text for record in chunk]


def map_chunks(
    stage: Callable[[Any, list[Note]], Result],
    corpus: Corpus,
    chunks: Iterable[list[Record]],
    notes: Notes,
    workers: Mapper,
    progress: Progress,
    argument: Callable[[list[Record]], object] = _texts,
) -> Iterator[tuple[list[Record], Result]]:
    """Each of `chunks` with what `stage` makes of its `argument`, which by default is its lines.

    Notes get their line numbers.
    """
    results = workers.map(partial(_run_stage, stage), chunks, argument)
    for number, (chunk, (result, noted)) in enumerate(results):
        if number == 0:
            notes.warnings += misreadings(corpus, chunk)
        notes.add(noted, corpus, chunk)
        progress(corpus.name, corpus.share_read)
        yield chunk, result


def as_corpora(sources: Iterable[Corpus | PathLike], *, optional: bool = False) -> list[Corpus]:
    if isinstance(sources, str | Corpus):
        raise TypeError("expected a list of files, not one file")
    corpora = [Corpus.of(source) for source in sources]
    if not (corpora or optional):
        raise TextprepError("the list of files is empty. Give at least one.")
    return corpora


def _checked(line: object, number: int) -> str:
    if not isinstance(line, str):
        raise NotTextError(
            f"line {number} is {line!r:.40}, of type {type(line).__name__}. Give a str for each "
            "line, and an empty one where there is no text."
        )
    check_length(line, f"line {number}")
    return line.removesuffix("\n")


def _within(lines: range | None, records: Iterable[Record]) -> Iterable[Record]:
    if lines is None:
        return records
    return (r for r in takewhile(lambda r: r.line < lines.stop, records) if r.line in lines)


def write_parquet(
    stream: IO[bytes], results: Sequence[tuple[Corpus, Iterable[tuple[Record, str]]]]
) -> None:
    """Write these records of Parquet corpora, in order, each with its new text."""
    from asr_textprep.corpus.formats.parquet import NewRow, rewrite

    def rows(corpus: Corpus, pairs: Iterable[tuple[Record, str]]) -> Iterator[NewRow]:
        return ((record.line, [corpus.spell(text)]) for record, text in pairs)

    parts = [(corpus.table, rows(corpus, pairs)) for corpus, pairs in results if corpus.table]
    rewrite(stream, [parts[0][0].text_title(results[0][0].column)], parts)


class Filter(ABC):
    """A stage that gives one line for each line. It can be pickled and sent to a worker."""

    drops_signs = False
    chunk_scale = 1
    """How many times the usual amount of a file it takes at once."""

    @abstractmethod
    def process(self, lines: Sequence[str], notes: list[Note]) -> list[str]:
        """The result for each line. What was dropped or guessed is added to `notes`."""

    def sources(self, line: str, result: str) -> Sequence[tuple[str, range]]:
        """For timed words: each token of a line's result, and the line's tokens that it is from."""
        return [(token, range(i, i + 1)) for i, token in enumerate(result.split())]

    def files_in_use(self) -> Iterable[PathLike]:
        """The word list and the model folders that the stage reads, which no output may replace."""
        return ()

    def select(self, notes: Notes, *, whole: bool) -> Callable[[Corpus, Record, str], bool]:
        """A test of whether to write a record with its result, for a run over files or a shard."""
        return lambda corpus, record, result: True

    def _workers(self, jobs: int, scheduler: str | None) -> Workers:
        return Workers(jobs, scheduler)

    def _chunk_scale(self) -> float:
        return self.chunk_scale

    def _stage(self, format: str = "text") -> Stage[list[str]]:
        """`process`, made to keep sclite's markup if it would drop it."""
        if not self.drops_signs or format == "ctm":
            return self.process
        return partial(around_markup, self.process, marks_words=format in SCLITE_FORMATS)

    def _written(self, corpus: Corpus, record: Record, result: str) -> str:
        if self.drops_signs and corpus.buckwalter and "{" not in record.text:  # braces as letters
            check_no_alternatives(corpus, record)
        if isinstance(record, TimedWords):
            sources = self.sources(record.text, result)
            return record.retimed([(corpus.spell(token), rows) for token, rows in sources])
        return record.with_text(corpus.spell(result))

    def __call__(self, text: str) -> str:
        """The result for a line, or for each line of `text`."""
        if not isinstance(text, str):
            raise TypeError(f"expected a str, not {type(text).__name__}; use .lines() for many")
        return "\n".join(self.lines(text.split("\n")))

    def lines(self, lines: Iterable[str]) -> Iterator[str]:
        """The results for many lines, lazily and in batches. A final newline is dropped."""
        if isinstance(lines, str):
            raise TypeError("expected an iterable of lines, not a str; call the object on a str")
        source = map(_checked, lines, count(1))
        batches = iter(lambda: list(islice(source, _BATCH_LINES)), [])
        stage = rare_collections()(self._stage())
        return (result for batch in batches for result in stage(batch, []))

    @rare_collections()
    def files(
        self,
        sources: Iterable[Corpus | PathLike],
        output: PathLike = STANDARD_STREAM,
        *,
        jobs: int = 1,
        scheduler: str | None = None,
        shard: str | None = None,
        progress: Progress = no_progress,
    ) -> Notes:
        """Filter files into one output, keeping ids. The output may be one of the inputs.

        `scheduler` is a Dask cluster's address. `shard`, as ``I/N``, gives only the I-th of N
        consecutive parts of the output.
        """
        corpora, notes, workers = as_corpora(sources), Notes(), self._workers(jobs, scheduler)
        is_wanted = self.select(notes, whole=not shard)
        check_not_read(output, self.files_in_use())
        if shard and is_among(output, [corpus.path for corpus in corpora]):
            raise TextprepError(f"{output} is an input. Give the shard a file of its own.")
        parts = Shard.parse(shard, corpora).lines(corpora) if shard else [None] * len(corpora)
        for corpus in corpora:
            corpus.sample(prompt=True)
        if len(tables := [c.name for c in corpora if c.format in ("csv", "tsv", "vtt")]) > 1:
            raise TextprepError(
                f"{' and '.join(tables[:2])} each have a header. Give one at a time."
            )
        parquet = [corpus.table for corpus in corpora if corpus.table]
        if 0 < len(parquet) < len(corpora):
            raise TextprepError(
                f"{parquet[0].name} is Parquet, and not all the others are. Give one kind a run."
            )

        def results(corpus: Corpus, part: range | None) -> Iterator[list[tuple[Record, str]]]:
            chunks = corpus.chunks(
                _within(part, corpus.records(needs_ids=False)),
                prompt=True,
                scale=self._chunk_scale(),
            )
            stage = self._stage(corpus.format)
            for chunk, lines in map_chunks(stage, corpus, chunks, notes, workers, progress):
                notes.words += sum(line.count(" ") + 1 for line in lines if line)
                yield [pair for pair in zip(chunk, lines, strict=True) if is_wanted(corpus, *pair)]

        with output_file(output, is_parquet=bool(parquet)) as stream:
            for corpus in corpora:
                corpus.check_apart_from(stream)
            each = [(c, results(c, part)) for c, part in zip(corpora, parts, strict=True)]
            if parquet:
                write_parquet(stream, [(c, chain.from_iterable(own)) for c, own in each])
                return notes
            for corpus, chunks in each:
                for pairs in chunks:
                    stream.write("".join([self._written(corpus, *p) for p in pairs]).encode())
                    stream.flush()
        return notes
