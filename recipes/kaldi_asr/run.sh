#!/usr/bin/env bash
# The experiment of Diehl et al. in Kaldi. See README.md.
source "$(dirname "$0")/../stages.sh"
source "$recipe/kaldi.sh"
export PATH=$PATH:$envs/kaldi/bin LC_ALL=C

# Schemes and units that are also decoded with other probabilities for their pronunciations.
varied=("word phoneme")

# systems/SCHEME holds that scheme's lexicons, language models and training text.
make_scheme() {
  local out=systems/$1 order set text=text/train/lm/$1.txt
  mkdir -p "$out"
  if [[ $1 == word || $1 == d2 ]]; then
    local data=${1/word/normalized} prefix=${1/word/}
    cp "text/train/data/$data/text" "$out/text"
    cp "text/train/lm/$1.arpa.gz" "$out/4.arpa.gz"
    for set in dev test; do cp "text/$set/data/$data/text" "$out/$set.text"; done
    cp -r "text/train/dict/${prefix:+d2-}grapheme" "$out/grapheme"
    cp -r "text/train/dict/${prefix:+d2-}phoneme" "$out/phoneme"
    asr-textprep lexicon text/all.txt --units vowelized ${prefix:+--scheme d2} -j 1 -o "$out/vowelized"
  else
    text=$out/lm.txt
    asr-textprep decompose --scheme "$1" text/train/lm/word.txt -j 1 -o "$text"
    for set in dev test; do
      asr-textprep decompose --scheme "$1" "text/$set/text.normalized" -j 1 -o "$out/$set.text"
    done
    asr-textprep lexicon text/train/lm/word.txt --units grapheme --scheme "$1" -j 1 -o "$out/grapheme"
    asr-textprep train lm "$text" --order 4 -j 1 -o "$out/4.arpa.gz"
  fi
  for order in 3 5; do asr-textprep train lm "$text" --order $order -j 1 -o "$out/$order.arpa.gz"; done
  # For the first pass. Its graph is a third of the size, and rescoring wins back what it lacks.
  asr-textprep train lm "$text" --order 3 --prune 1 -j 1 -o "$out/small.arpa.gz"
  asr-textprep score oov "$text" "$out/test.text" --json >"$out/oov.json"
}

make_text() {
  prepare_text
  rm -rf systems
  in_parallel make_scheme word d2 d2+al d2+rejoin
  for order in 1 3; do
    asr-textprep train backmapper text/all.txt --order $order -j "$jobs" -o "systems/backmapper$order"
  done
}

make_environment() {
  command -v gmm-latgen-faster && return
  command -v micromamba || fail "install micromamba, or put Kaldi's and OpenFst's binaries on the PATH."
  micromamba create -y -p "$envs/kaldi" -c conda-forge 'kaldi=*=cpu*'
}

make_inputs() {
  rm -rf features lang && mkdir features
  in_parallel make_features train dev test
  choose_few
  in_parallel make_lang {word,d2}" "{grapheme,vowelized,phoneme} {d2+al,d2+rejoin}" grapheme"
}

train() {
  rm -rf exp
  in_parallel train_units grapheme vowelized phoneme
}

# D2+Al and D2+rejoin borrow the acoustic model that is nearest to them.
decode() {
  rm -rf decode
  in_parallel decode_system "word grapheme word-grapheme 3 4 5" {d2,d2+al}" grapheme d2-grapheme 3 4 5" \
    "d2+rejoin grapheme word-grapheme 4" "word vowelized word-vowelized 4" \
    "d2 vowelized d2-vowelized 4" "word phoneme word-phoneme 4" "d2 phoneme d2-phoneme 4"
}

# The same acoustic model and variants, with equal probabilities and with those of the alignment.
# vary_system SCHEME UNITS
vary_system() {
  local lexicon=systems/$1/$2 kind
  rm -rf "$lexicon"-{uniform,audio}
  cp -r "$lexicon" "$lexicon-uniform"
  awk '{ $2 = 1; print }' "$lexicon/lexiconp.txt" >"$lexicon-uniform/lexiconp.txt"
  heard "$1" "$2" >"$lexicon.heard"
  asr-textprep train pronunciations "$lexicon.heard" --lexicon "$lexicon" --units "$2" -o "$lexicon-audio"
  for kind in uniform audio; do
    make_lang "$1" "$2-$kind"
    decode_system "$1" "$2-$kind" "$1-$2" 4
  done
}

vary() { in_parallel vary_system "${varied[@]}"; }

score() { script "$python" tables.py >results.md; }

run_stages \
  'make_corpus: the corpus' \
  'make_text: lexicons, language models and back-mappers' \
  'make_environment: Kaldi' \
  'make_inputs: features and lexicon transducers' \
  'train: six acoustic models' \
  'decode: eight systems' \
  'vary: uniform and re-estimated probabilities of pronunciations' \
  'score: map back, combine and score as words'
