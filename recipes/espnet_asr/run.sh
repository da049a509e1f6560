#!/usr/bin/env bash
# A small recogniser in ESPnet. See README.md.
source "$(dirname "$0")/../stages.sh"

case ${units:=subwords} in
  subwords) data=d2 tokens=(--token_type bpe --bpemodel units/subwords/model/bpe.model) ;;
  d2 | phones) data=$units tokens=(--token_type word) ;;
  *) fail "--units is $units. Choose one of: subwords, d2, phones." ;;
esac

# ESPnet takes language-model text with an id on each line.
with_ids() { awk 'NF { printf "lm%09d %s\n", NR, $0 }'; }

make_text() {
  local name
  prepare_text
  rm -rf units stats exp
  mkdir -p units/{phones,d2,subwords}
  asr-textprep phonemize text/all.txt -j "$jobs" | with_ids >units/phones/lm.text
  with_ids <text/train/lm/d2.txt | tee units/subwords/lm.text >units/d2/lm.text
  for name in phones d2; do token_list <"units/$name/lm.text" >"units/$name/token_list.txt"; done
  # One piece for every ten utterances, from 80 to 2,000.
  local size=$(($(wc -l <corpus/train/text) / 10))
  asr-textprep train subwords text/train/lm/d2.txt -o units/subwords/model \
    --size $((size < 80 ? 80 : size > 2000 ? 2000 : size))
  cp units/subwords/model/token_list.txt units/subwords/
}

train() {
  train_in_espnet asr text/{train,dev}/data/$data --token_list "units/$units/token_list.txt" "${tokens[@]}"
}

decode_set() {
  "$torch_python" -m espnet2.bin.asr_inference --output_dir "decode/$1" --num_workers 0 \
    --asr_train_config exp/config.yaml --asr_model_file exp/valid.loss.ave.pth \
    --data_path_and_name_and_type "text/$1/data/$data/wav.scp,speech,sound" \
    --ctc_weight 1 --beam_size 2 --lm_weight 0 --ngram_weight 0
}

decode() { in_parallel decode_set dev test; }

score_set() {
  local found=decode/$1/1best_recog/token reference=text/$1/text.normalized
  if [[ $units == phones ]]; then
    reference=text/$1/data/phones/text
    echo "| $1 | $(error_rate wer "$reference" "$found" --format kaldi --normalize none) |"
  else
    asr-textprep backmap --model text/train/backmapper --format kaldi "$found" -o "decode/$1/words.text"
    found=decode/$1/words.text
    echo "| $1 | $(error_rate wer "$reference" "$found") | $(error_rate cer "$reference" "$found") |"
  fi
}

score() {
  local head='| Set | WER, % | CER, % |\n|---|---|---|\n'
  [[ $units == phones ]] && head='| Set | Phone errors, % |\n|---|---|\n'
  { cat corpus/origin.txt && printf '\n%b' "$head" && score_set dev && score_set test; } >results.md
}

run_stages \
  'make_corpus_of_files: the corpus' \
  'make_text: data directories, token lists and language-model text' \
  'make_torch_environment: ESPnet' \
  "train: a recogniser of $units" \
  'decode: dev and test' \
  'score: map back, and score as words'
