"""Keeps markup byte for byte, and out of sight of a stage that only adds marks."""

from asr_textprep.corpus.tags import Tags
from asr_textprep.normalize.markup.elements import find_tags
from asr_textprep.normalize.markup.markdown import find_markdown
from asr_textprep.normalize.tokens import field_of
from asr_textprep.utterance import Utterance


def hide_markup(utterance: Utterance, tags: Tags) -> None:
    """Take away the tokens of tags and link targets. A table's walls and the like stay."""
    text = utterance.text
    spans = [(start, end) for start, end, new in find_markdown(text, tags, []) if not new]
    spans += [(tag.start, tag.end) for tag in find_tags(text, tags, [])]
    hidden = {place for span in spans for place in range(*span)}
    fields, at = [], 0
    for own in utterance.fields:
        pairs = zip(own.tokens, own.spans, strict=True)
        shown = [(token, span) for token, span in pairs if at + span[0] not in hidden]
        fields.append(own if len(shown) == len(own.tokens) else field_of(own.text, shown))
        at += own.width + 1
    utterance.fields = fields
    utterance.tokens = [token for own in fields for token in own.tokens]
