"""Write spoken numbers in digits.

`vocabulary` knows the number words, `parser` finds the quantities that they say, with `cardinals`,
`amounts` and `calendar`, and `writer` gives each its written form.
"""

from asr_textprep.denormalize.denormalizer import Denormalizer, Digits

__all__ = ["Denormalizer", "Digits"]
