"""What Kaldi demands of a dict directory and an ARPA file, written apart from the package."""

import gzip
import re


def _rows(path):
    text = path.read_bytes().decode("utf-8")
    assert text.endswith("\n") and not text.startswith("\ufeff")
    assert not re.search(r"[^\S \n]", text), "only spaces and newlines"
    lines = text[:-1].split("\n")
    assert len(set(lines)) == len(lines), "no repeated line"
    rows = [line.split(" ") for line in lines]
    assert all(all(row) for row in rows), "no blank line or double space"
    return rows


def valid_lexicon(folder):
    """Checks a dict directory, and returns {word: {phones: probability}}."""
    silence, nonsilence, optional = (
        [phone for row in _rows(folder / f"{name}.txt") for phone in row]
        for name in ("silence_phones", "nonsilence_phones", "optional_silence")
    )
    declared = silence + nonsilence
    assert len({phone.lower() for phone in declared}) == len(declared)
    assert not any(re.search("^#|_[BEIS]$|^<eps>$", phone) for phone in declared)
    assert len(optional) == 1 and optional[0] in silence
    assert {p for row in _rows(folder / "extra_questions.txt") for p in row} <= set(declared)

    weighted = _rows(folder / "lexiconp.txt")
    assert _rows(folder / "lexicon.txt") == [[word, *phones] for word, _, *phones in weighted]
    lexicon = {}
    for word, probability, *phones in weighted:
        assert word not in ("<s>", "</s>", "<eps>", "#0")
        assert 0 < float(probability) <= 1
        assert phones and set(phones) <= set(declared)
        lexicon.setdefault(word, {})[" ".join(phones)] = float(probability)
    assert list(lexicon) == sorted(lexicon)
    assert all(max(variants.values()) == 1 for variants in lexicon.values())
    assert lexicon["<UNK>"] == {"SPN": 1}
    return lexicon


def valid_arpa(path):
    """Checks an ARPA file, and returns {n-gram: (log probability, back-off)}."""
    data = path.read_bytes()
    text = (gzip.decompress(data) if path.suffix == ".gz" else data).decode("utf-8")
    header, *sections, end = text.split("\n\n")
    assert header.startswith("\\data\\\n") and end == "\\end\\\n"
    ngrams = {}
    for n, (declared, section) in enumerate(zip(header.split("\n")[1:], sections, strict=True), 1):
        title, *entries = section.split("\n")
        assert (declared, title) == (f"ngram {n}={len(entries)}", f"\\{n}-grams:")
        for entry in entries:
            probability, words, *backoff = entry.split("\t")
            ngram = tuple(words.split(" "))
            assert len(ngram) == n and ngram not in ngrams and float(probability) <= 0
            assert len(backoff) == (n < len(sections))
            assert n == 1 or (ngram[:-1] in ngrams and ngram[1:] in ngrams)
            assert "<s>" not in ngram[1:] and "</s>" not in ngram[:-1] and "<eps>" not in ngram
            ngrams[ngram] = float(probability), float(backoff[0]) if backoff else 0.0
    return ngrams


def valid_data_directory(folder):
    """Checks a data directory, and returns {file: {id: rest of the line}}."""
    tables = {}
    for path in folder.iterdir():
        rows = _rows(path)
        tables[path.name] = {key: " ".join(rest) for key, *rest in rows}
        assert list(tables[path.name]) == sorted(row[0] for row in rows), "sorted and unique"
    speakers = tables["utt2spk"]
    assert list(speakers) == list(tables["text"]) == list(tables.get("segments", speakers))
    inverse = [(name, key) for key, names in tables["spk2utt"].items() for name in names.split()]
    assert inverse == list(speakers.items())
    recordings = {row.split()[0] for row in tables.get("segments", {}).values()} or set(speakers)
    assert set(tables.get("wav.scp", recordings)) == recordings
    assert not {"<s>", "</s>", "#0"} & set(" ".join(tables["text"].values()).split())
    return tables
