"""Words in the Latin script, which pass through whole."""

LATIN = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f"
# MP3, C++, O'Neil and web addresses stay in one piece.
LATIN_WORD = rf"[0-9]*+[{LATIN}][{LATIN}0-9]*+(?:[-.'’&@_/:]{{1,3}}[{LATIN}0-9]++)*+[+#]*"
