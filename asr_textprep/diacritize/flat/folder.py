"""What the folder of a flat model holds."""

from typing import Literal

ENCODER, STEP, DICTIONARY = "letters.onnx", "step.onnx", "dictionary.txt"

# The letter correction is no option, since a diacritizer only adds marks.
Correction = Literal["fatha", "dictionary"]
