#!/usr/bin/env bash
# Makes the bundled dialect model. Usage: run.sh DATA WORK [FIRST_STAGE [LAST_STAGE]]
# docs/dialect-models.md says what DATA is. A stage that was interrupted resumes.
# SHRINK=1000 divides the amounts of text and the steps, for a trial.
set -euo pipefail
data=$(realpath "${1:?the data folder}")
here=$(realpath "$(dirname "$0")")
mkdir -p "${2:?a work folder}"
cd "$2"
first=${3:-1} last=${4:-4}
shrink=${SHRINK:-1}
# glibc otherwise hands memory back and asks for it again at every step.
export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=2000000000

stage() { ((first <= $1 && $1 <= last)) && echo "Stage $1: $2"; }
files=() dialects=() shares=()
add() { files+=("$2") dialects+=("$1") shares+=("$3"); }
labels() { add "$1" "$1-words.tsv" "$2" && add "$1" "$1-headwords.tsv" "$3" && add "$1" "$1-sentences.tsv" "$4"; }
train() {
  asr-textprep train dialect "${files[@]}" --dialect "$(IFS=, && echo "${dialects[*]}")" \
    --weights "${shares[@]}" --steps $(($1 / shrink + 1)) --jobs "${JOBS:-1}" "${@:2}"
}

if stage 1 "our labels and the dictionaries as training files"; then
  PYTHONPATH=$here/../../labels${PYTHONPATH:+:$PYTHONPATH} python "$here/sources.py" "$data" --every "$shrink"
fi

labels egyptian 12 7 4
labels levantine 15 3 5
labels gulf 11 3 3
labels moroccan 8 9 2
add levantine maknuune.tsv 11
if stage 2 "a first model, on the files that have IPA"; then
  train 1200 -o first
fi

add egyptian egyptian-inflections.txt 4
add egyptian egyptian-verbs.txt 3
if stage 3 "it gives the vowelized tables their phones, and learns from everything"; then
  train 5000 -o second --fine-tune first --rehearse 0 --rate 0.008
fi

for dialect in egyptian levantine moroccan; do add $dialect $dialect-chains.tsv 1; done
if stage 4 "it also learns chains of clitics"; then
  python "$here/chains.py"
  train 1000 -o dialects --fine-tune second --rehearse 0 --rate 0.003
fi

echo "Copy dialects from $PWD into asr_textprep/models."
