#!/usr/bin/env bash
# A small voice in ESPnet. See README.md.
source "$(dirname "$0")/../stages.sh"

# The one front end, for training and for new text.
front_end() { asr-textprep phonemize --punctuation --format kaldi -j "$jobs" "$1" -o "$2"; }

one_voice() { make_corpus_of_files --one-voice; }

make_text() {
  local set
  rm -rf data stats exp && mkdir data
  for set in train dev test; do
    cp -r "corpus/$set" data/
    front_end "corpus/$set/text" "data/$set/text"
  done
  cp "$recipe/new.text" data/new.text
  # Any lexicon declares the whole phone set.
  asr-textprep lexicon data/new.text -o data/dict
  { cat data/train/text && sed 's/^/id /' data/dict/nonsilence_phones.txt && echo 'id , . ? ! : ;'; } |
    token_list >data/token_list.txt
}

train() { train_in_espnet tts data/{train,dev} --token_list data/token_list.txt; }

speak() {
  rm -rf spoken
  front_end data/new.text data/new.phones
  head -n 20 data/test/text | cat - data/new.phones >data/to_speak.phones
  "$torch_python" -m espnet2.bin.tts_inference --output_dir spoken --num_workers 0 \
    --train_config exp/config.yaml --model_file exp/valid.loss.ave.pth \
    --data_path_and_name_and_type data/to_speak.phones,text,text \
    --use_att_constraint true --maxlenratio 12
  "$torch_python" "$recipe/results.py" >results.md
}

run_stages \
  'one_voice: the corpus' \
  'make_text: raw text to phones' \
  'make_torch_environment: ESPnet' \
  'train: a voice' \
  'speak: new text to speech'
