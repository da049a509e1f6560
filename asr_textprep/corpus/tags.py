"""Tokens that are markup and not words."""

import re

from asr_textprep.script.tables import read_table

# Toolkits keep these for themselves, and refuse them in text and lexicons.
RESERVED = ("<s>", "</s>", "<eps>", "#0")
TAG_PHONES = dict(read_table(__file__, "tags"))
# MGB-2 marks a Latin word in Buckwalter text with a prefix.
TAG = re.compile("|".join([*map(re.escape, TAG_PHONES), "@@LAT@@[!-~]+"]))
