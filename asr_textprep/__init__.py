"""The Arabic text front end for speech.

Each stage is a subpackage: `normalize`, `diacritize`, `decompose`, `backmap`, `pronounce`,
`lexicon`, `ngram` and `prepare`. Importing this package loads none of them.
"""

from asr_textprep.errors import TextprepError

__version__ = "0.2.0"
__all__ = ["TextprepError", "__version__"]
