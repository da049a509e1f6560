"""A SentencePiece unigram model in which no piece starts with a mark.

The trainer sees each letter and its marks as one private character. The pieces are then spelled
out again, so the model reads ordinary text in any toolkit.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection
from io import BytesIO
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from sentencepiece import SentencePieceTrainer

from asr_textprep.errors import TextprepError

# k2 takes these as its first three ids.
BLANK, EDGE, UNKNOWN_PIECE = SPECIAL_PIECES = "<blk>", "<sos/eos>", "<unk>"
MARK = "[\u064b-\u065f\u0670]"

_WORD_START = "\u2581"
_PRIVATE = 0xF0000
_CLUSTER = re.compile(f".{MARK}+|[\U000f0000-\U0010ffff]")


def _model_class() -> Any:
    """SentencePiece's model as far as the text of its pieces. protobuf keeps the other fields.

    SentencePiece's own class imports only under a protobuf as new as the one that built it.
    """
    file, field = (
        descriptor_pb2.FileDescriptorProto(name="pieces"),
        descriptor_pb2.FieldDescriptorProto,
    )
    file.message_type.add(name="Piece").field.add(
        name="piece", number=1, type=field.TYPE_STRING, label=field.LABEL_OPTIONAL
    )
    file.message_type.add(name="Model").field.add(
        name="pieces",
        number=1,
        type=field.TYPE_MESSAGE,
        type_name="Piece",
        label=field.LABEL_REPEATED,
    )
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Model"))


def train_model(
    counts: Counter[str], whole: Collection[str], size: int, spell: Callable[[str], str]
) -> bytes:
    """A model of the tokens in `counts`, as `spell` writes them. Those in `whole` are one piece."""
    private: dict[str, str] = {}

    def hidden(cluster: re.Match[str]) -> str:
        return private.setdefault(spell(cluster[0]), chr(_PRIVATE + len(private)))

    words = {spell(_CLUSTER.sub(hidden, t)): n for t, n in counts.items() if t not in whole}
    symbols = sorted(_WORD_START + spell(token) for token in whole)
    least = len(SPECIAL_PIECES) + len(symbols) + len({_WORD_START, *"".join(words)})
    if size < least:
        raise TextprepError(
            f"size is {size}, but this text's letters with their marks, its clitics and its tags "
            f"already take {least} pieces. Give {least} or more."
        )
    trained = BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=(f"{word}\t{count}" for word, count in words.items()),
        input_format="tsv",
        model_writer=trained,
        vocab_size=size,
        hard_vocab_limit=False,
        character_coverage=1.0,
        max_sentence_length=1 << 20,
        normalization_rule_name="identity",
        split_by_unicode_script=False,
        user_defined_symbols=[BLANK, EDGE, *symbols],
        unk_id=SPECIAL_PIECES.index(UNKNOWN_PIECE),
        bos_id=-1,
        eos_id=-1,
        num_threads=1,
        minloglevel=2,
    )
    model = _model_class().FromString(trained.getvalue())
    spelled_out = {ord(char): text for text, char in private.items()}
    pieces: dict[str, bytes] = {}
    for piece in model.pieces:
        piece.piece = piece.piece.translate(spelled_out)
        pieces.setdefault(piece.piece, piece.SerializeToString())
    del model.pieces[:]
    for piece in pieces.values():
        model.pieces.add().ParseFromString(piece)
    return bytes(model.SerializeToString())
