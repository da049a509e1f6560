"""Markdown, HTML and SSML. The parsers are imported only for a line that shows markup."""

import re

_SIGN = re.compile(r"[<*_`~\\|\]#>•+=-]")
_MAY_BE_MARKUP = re.compile(
    r"<[A-Za-z/!?]|[*`\\|]|~~|(?<![^\W_])_|\][(\[:]|\[\^|^[ \t\ufeff\u200e\u200f]*+[#>•+=-]", re.M
)


def may_be_markup(text: str) -> bool:
    """False only for text in which no parser would find any."""
    return bool(_SIGN.search(text) and _MAY_BE_MARKUP.search(text))
