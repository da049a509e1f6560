#!/usr/bin/env bash
# A CTC model with a D2 lexicon and language model, in torchaudio. See README.md.
source "$(dirname "$0")/../stages.sh"

make_text() {
  prepare_text
  rm -rf lexicon
  asr-textprep lexicon text/all.txt --scheme d2 --export flashlight -j "$jobs" -o lexicon/text
  gzip -dc text/train/lm/d2.arpa.gz >lexicon/d2.arpa
}

train() { OMP_NUM_THREADS=$jobs "$torch_python" "$recipe/ctc.py" train "${epochs:-10}"; }

# flashlight's lexicon has no probabilities, so they act by leaving the unlikely variants out.
reestimate() {
  local command=(asr-textprep train pronunciations lexicon/heard.txt --lexicon text/train/dict/d2-phoneme)
  cut -f 2- chosen.tsv >lexicon/heard.txt
  "${command[@]}" -o lexicon/audio-kaldi
  "${command[@]}" --export flashlight --min-probability 0.02 -o lexicon/audio
}

decode() { "$torch_python" "$recipe/ctc.py" decode; }

# score_method METHOD TITLE
score_method() {
  local set words
  printf '| %s |' "$2"
  for set in dev test; do
    words=decode/$set.$1.words.text
    asr-textprep backmap --model text/train/backmapper "decode/$set.$1.text" -o "$words"
    printf ' %s |' "$(error_rate wer "text/$set/text.normalized" "$words")"
  done
  echo
}

score() {
  {
    cat corpus/origin.txt
    printf '\n| Decoding | WER on dev, %% | WER on test, %% |\n|---|---|---|\n'
    score_method greedy 'Greedy, to the nearest spelling'
    score_method text "\`ctc_decoder\`, $(wc -l <lexicon/text/lexicon.txt) pronunciations from the text"
    score_method audio "\`ctc_decoder\`, $(wc -l <lexicon/audio/lexicon.txt) after re-estimation"
    printf '\n| Speaker | Consonant stems that were aligned with a final vowel, %% |\n|---|---|\n'
    # A clitic, and a stem in a vowel letter or teh marbuta, can end in a vowel without an ending.
    awk -F '\t' '$2 !~ /(\+|ا|ى|و|ي|ة)$/ { all[$1]++; ended[$1] += $3 ~ / [aiu]$/ }
      END { for (name in all) printf "| %s | %.0f |\n", name, 100 * ended[name] / all[name] }' \
      chosen.tsv | sort | sed -n 1,20p
  } >results.md
}

run_stages \
  'make_corpus: the corpus' \
  'make_text: the lexicon and the language model' \
  'make_torch_environment: torchaudio' \
  'train: a CTC model, while forced alignment chooses the variants' \
  "reestimate: the lexicon's probabilities" \
  'decode: dev and test' \
  'score: map back, and score as words'
