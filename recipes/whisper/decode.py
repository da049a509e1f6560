"""Decodes a corpus with Whisper, and prints a manifest of references and hypotheses to score."""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from transformers import WhisperForConditionalGeneration, WhisperProcessor, logging

sys.path.insert(0, str(Path(__file__).parents[1] / "corpus"))

from audio import RATE
from recorded import Utterance, recorded

from asr_textprep import TextprepError

LONGEST = 30
# Speech has fewer tokens a second than this. A small model that loops would fill its whole window.
TOKENS_A_SECOND = 15


def decode(utterances: list[Utterance], name: str) -> None:
    """Greedy, one utterance at a time, with the language given."""
    if long := [own.id for own in utterances if own.clip.seconds() > LONGEST]:
        raise TextprepError(f"{long[0]} is over {LONGEST} seconds long. Cut it into segments.")
    processor = WhisperProcessor.from_pretrained(name)
    model = WhisperForConditionalGeneration.from_pretrained(name).float()
    for id_, speaker, text, clip in utterances:
        inputs = processor(samples := clip.samples(), sampling_rate=RATE, return_tensors="pt")
        most = min(440, 10 + TOKENS_A_SECOND * len(samples) // RATE)
        tokens = model.generate(**inputs, language="ar", task="transcribe", max_new_tokens=most)
        found = processor.decode(tokens[0], skip_special_tokens=True).strip()
        row = {"id": id_, "speaker": speaker, "text": text, "pred_text": found}
        print(json.dumps(row, ensure_ascii=False), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a Kaldi or LJSpeech folder, or a manifest")
    parser.add_argument("--model", default="openai/whisper-base", help="a name or a folder")
    args = parser.parse_args()
    logging.set_verbosity_error()
    sys.stdout.reconfigure(encoding="utf-8")
    try:
        with TemporaryDirectory() as unpacked:
            decode(recorded(args.corpus, Path(unpacked)), args.model)
    except TextprepError as error:
        sys.exit(f"error: {error}")
