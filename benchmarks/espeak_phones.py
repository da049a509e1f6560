"""Standard input to phones with libespeak-ng. Its command is no fair peer: it also makes audio."""

import ctypes
import ctypes.util
import sys

SYNCHRONOUS, UTF8, IPA = 2, 1, 2

espeak = ctypes.CDLL(ctypes.util.find_library("espeak-ng"))
espeak.espeak_TextToPhonemes.restype = ctypes.c_char_p
espeak.espeak_Initialize(SYNCHRONOUS, 0, None, 0)
espeak.espeak_SetVoiceByName(b"ar")
for line in sys.stdin.buffer:
    rest = ctypes.c_char_p(line)
    clauses = []
    while rest.value:
        clauses.append(espeak.espeak_TextToPhonemes(ctypes.byref(rest), UTF8, IPA))
    sys.stdout.buffer.write(b" ".join(clauses) + b"\n")
