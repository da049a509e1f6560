"""Features, a small convolutional CTC model, and its training."""

import random
from collections.abc import Iterator, Mapping
from pathlib import Path

import torch
from corpus.audio import utterances
from torch import Tensor, nn
from torch.nn import functional
from torchaudio.transforms import FrequencyMasking, MelSpectrogram

MELS, WIDTH, BATCH = 40, 128, 8


def features(part: str) -> dict[str, Tensor]:
    """Log mel spectra, shaped [mel, frame], with each utterance's mean taken off."""
    mel, spectra = MelSpectrogram(n_fft=400, hop_length=160, n_mels=MELS), {}
    for name, samples in utterances(Path("corpus", part)):
        logs = (mel(torch.from_numpy(samples)) + 1e-6).log()
        spectra[name] = (logs - logs.mean(1, keepdim=True)) / 3
    return spectra


class Model(nn.Module):
    """Scores every 20 ms. It sees half a second, too little to guess an ending from grammar."""

    def __init__(self, tokens: int) -> None:
        super().__init__()
        self.first = nn.Conv1d(MELS, WIDTH, 5, stride=2, padding=2)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.Conv1d(WIDTH, WIDTH, 5, padding=2), nn.BatchNorm1d(WIDTH), nn.ReLU())
            for _ in range(6)
        )
        self.last = nn.Conv1d(WIDTH, tokens, 1)

    def forward(self, spectra: Tensor) -> Tensor:
        """Log probabilities, shaped [utterance, frame, token]."""
        states = self.first(spectra).relu()
        for block in self.blocks:
            states = states + block(states)
        return self.last(states).transpose(1, 2).log_softmax(2).contiguous()


def train(
    model: Model, spectra: Mapping[str, Tensor], targets: Mapping[str, list[int]], epochs: int
) -> Iterator[int]:
    """Gives each epoch's number when it is done. `targets` may change between epochs."""
    names, mask = sorted(targets, key=lambda name: spectra[name].shape[1]), FrequencyMasking(6)
    batches = [names[i : i + BATCH] for i in range(0, len(names), BATCH)]
    optimizer = torch.optim.AdamW(model.parameters())
    steps = max(20, epochs * len(batches))  # the warm-up needs two
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.004, steps, pct_start=0.1)
    for epoch in range(1, epochs + 1):
        model.train()
        total = 0.0
        for batch in random.Random(epoch).sample(batches, len(batches)):
            padded = nn.utils.rnn.pad_sequence([mask(spectra[name]).T for name in batch], True)
            loss = functional.ctc_loss(
                model(padded.transpose(1, 2)).transpose(0, 1),
                torch.tensor([token for name in batch for token in targets[name]]),
                [(spectra[name].shape[1] + 1) // 2 for name in batch],
                [len(targets[name]) for name in batch],
                zero_infinity=True,
            )
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 2.0)
            optimizer.step()
            schedule.step()
            total += loss.item() / len(batches)
        print(f"epoch {epoch} of {epochs}: loss {total:.3f}", flush=True)
        model.eval()
        yield epoch
