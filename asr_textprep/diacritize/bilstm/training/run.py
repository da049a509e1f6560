"""What the training of every network has in common: its text, its settings and its manifest."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import sha256
from asr_textprep.corpus.folders import MANIFEST, open_model
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError, check_at_least, check_weights, require_extra
from asr_textprep.models.kinds import ACCURATE, Device

if TYPE_CHECKING:
    from asr_textprep.diacritize.bilstm.training.text import TrainingText


def lines_of(corpus: Corpus) -> Iterator[str]:
    return (record.text for chunk in checked_chunks(corpus) for record in chunk)


@dataclass(frozen=True)
class Run:
    """The options of one training. `weights` are the shares of the `corpora`.

    The probabilities of the `teachers`, accurate models, replace the marks of the first corpus.
    """

    corpora: Sequence[Corpus]
    output: Path
    weights: Sequence[float] | None
    steps: int | None
    rate: float | None
    seed: int
    device: Device
    jobs: int
    report: Callable[[str], None]
    weight_noise: float = 0
    step_tokens: int | None = None
    teachers: Sequence[Path] = ()

    def __post_init__(self) -> None:
        for folder in self.teachers:
            open_model(folder, ACCURATE, ())
            require_extra("teacher", "torch", "transformers")
        check_weights(self.weights, len(self.corpora))
        check_at_least("steps", 1 if self.steps is None else self.steps, 1)
        check_at_least("step-tokens", 1 if self.step_tokens is None else self.step_tokens, 1)
        check_at_least("jobs", self.jobs, 1)
        if self.rate is not None and not 0 < self.rate < 1:
            raise TextprepError(f"rate is {self.rate}. Give a number such as 0.002.")
        if not 0 <= self.weight_noise <= 1:
            raise TextprepError(f"weight-noise is {self.weight_noise}. Give 0 to 1, such as 0.075.")

    @property
    def inputs(self) -> list[Any]:
        return [corpus.path for corpus in self.corpora]

    def checkpoint(self, part: str = "") -> Path:
        folder = self.output.resolve()
        return folder.with_name(f"{folder.name}{part}.checkpoint.npz")

    def start_torch(self) -> None:
        import torch

        torch.set_num_threads(self.jobs)
        torch.manual_seed(self.seed)

    def shares(self, text: "TrainingText") -> list[float]:
        if not text.has_marks:
            names = ", ".join(corpus.name for corpus in self.corpora)
            raise TextprepError(f"{names}: no word has vowel marks. Train on vowelized text.")
        weights = self.weights or text.sizes
        return [weight / sum(weights) for weight in weights]

    def fit(
        self, network: Any, text: "TrainingText", *, is_tuned: bool, part: str = ""
    ) -> dict[str, Any]:
        """Train `network`, with the checkpoint for `part`. Gives the settings for a manifest."""
        from asr_textprep.diacritize.bilstm.training import loop

        text.step_tokens = self.step_tokens or text.step_tokens
        settings: dict[str, Any] = {
            "shares": self.shares(text),
            "steps": self.steps or loop.default_steps(text, is_tuned=is_tuned),
            "rate": self.rate or (loop.FINE_TUNING_RATE if is_tuned else loop.SCRATCH_RATE),
            "seed": self.seed,
            "weight_noise": self.weight_noise,
        }
        if self.teachers and not text.lessons:
            from asr_textprep.diacritize.accurate.lessons import lessons

            text.lessons = lessons(text, self.teachers, self.device, self.report)
        self.report(f"training for {settings['steps']:,} steps on {sum(text.sizes):,} tokens")
        checkpoint = self.checkpoint(part)
        loop.fit(
            network, text, checkpoint=checkpoint, report=self.report, device=self.device, **settings
        )
        return settings | {"step_tokens": text.step_tokens, "shape": asdict(network.shape)}

    def details(self, settings: dict[str, Any]) -> dict[str, Any]:
        if self.teachers:
            settings = settings | {"teachers": [sha256(own / MANIFEST) for own in self.teachers]}
        return {"settings": settings, "inputs": [corpus.describe() for corpus in self.corpora]}
