#!/usr/bin/env bash
# A CTC model with a D2 lexicon and language model, in torchaudio. See README.md.
source "$(dirname "$0")/../stages.sh"

make_text() {
  prepare_text
  rm -rf lexicon
  local command=(asr-textprep lexicon text/all.txt --scheme d2 --export flashlight -j "$jobs")
  "${command[@]}" -o lexicon/text
  "${command[@]}" --min-probability 0.001 -o lexicon/every
  gzip -dc text/train/lm/d2.arpa.gz >lexicon/d2.arpa
}

train() { OMP_NUM_THREADS=$jobs script "$torch_python" ctc.py train "${epochs:-10}"; }

# flashlight's lexicon has no probabilities, so they act by leaving the unlikely variants out.
reestimate() {
  local command=(asr-textprep train pronunciations heard.txt --lexicon text/train/dict/d2-phoneme)
  "${command[@]}" -o lexicon/audio-kaldi
  "${command[@]}" --export flashlight -o lexicon/audio
}

decode() { script "$torch_python" ctc.py decode; }

score() { script "$python" tables.py >results.md; }

run_stages \
  'make_corpus: the corpus' \
  'make_text: the lexicon and the language model' \
  'make_torch_environment: torchaudio' \
  'train: a CTC model, while forced alignment chooses the variants' \
  "reestimate: the lexicon's probabilities" \
  'decode: dev and test' \
  'score: map back, and score as words'
