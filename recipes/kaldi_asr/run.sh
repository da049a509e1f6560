#!/usr/bin/env bash
# The experiment of Diehl et al. in Kaldi. See README.md.
source "$(dirname "$0")/../stages.sh"
source "$recipe/kaldi.sh"
export PATH=$PATH:$envs/kaldi/bin LC_ALL=C

trained=({word,d2}" "{grapheme,vowelized,phoneme})
# The other schemes borrow the acoustic model that is nearest to them.
decoded=({"word grapheme word","d2 grapheme d2","d2+al grapheme d2"}" 3 4 5"
  {"d2+rejoin grapheme word",word\ {vowelized,phoneme}\ word,d2\ {vowelized,phoneme}\ d2}" 4")

# systems/SCHEME holds that scheme's lexicons, language models and training text.
make_scheme() {
  local out=systems/$1 order text=text/train/lm/$1.txt
  mkdir -p "$out"
  if [[ $1 == word || $1 == d2 ]]; then
    local data=${1/word/normalized} prefix=${1/word/}
    cp "text/train/data/$data/text" "$out/text"
    cp "text/train/lm/$1.arpa.gz" "$out/4.arpa.gz"
    cp "text/test/data/$data/text" "$out/test.text"
    cp -r "text/train/dict/${prefix:+d2-}grapheme" "$out/grapheme"
    cp -r "text/train/dict/${prefix:+d2-}phoneme" "$out/phoneme"
    asr-textprep lexicon text/all.txt --units vowelized ${prefix:+--scheme d2} -j 1 -o "$out/vowelized"
  else
    text=$out/lm.txt
    asr-textprep decompose --scheme "$1" text/train/lm/word.txt -j 1 -o "$text"
    asr-textprep decompose --scheme "$1" text/test/text.normalized -j 1 -o "$out/test.text"
    asr-textprep lexicon text/train/lm/word.txt --units grapheme --scheme "$1" -j 1 -o "$out/grapheme"
    asr-textprep train lm "$text" --order 4 -o "$out/4.arpa.gz"
  fi
  for order in 3 5; do asr-textprep train lm "$text" --order $order -o "$out/$order.arpa.gz"; done
  asr-textprep score oov "$text" "$out/test.text" --json >"$out/oov.json"
}

make_text() {
  prepare_text
  rm -rf systems
  in_parallel make_scheme word d2 d2+al d2+rejoin
  for order in 1 3; do
    asr-textprep train backmapper text/all.txt --order $order -o "systems/backmapper$order"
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
  in_parallel make_lang "${trained[@]}" {d2+al,d2+rejoin}" grapheme"
}

train() {
  rm -rf exp
  in_parallel train_system "${trained[@]}"
}

decode() {
  rm -rf decode
  in_parallel decode_system "${decoded[@]}"
}

score() { "$python" "$recipe/tables.py" >results.md; }

run_stages \
  'make_corpus: the corpus' \
  'make_text: lexicons, language models and back-mappers' \
  'make_environment: Kaldi' \
  'make_inputs: features and lexicon transducers' \
  'train: six acoustic models' \
  'decode: eight systems' \
  'score: map back, combine and score as words'
