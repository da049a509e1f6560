#!/usr/bin/env bash
# Makes the bundled models. Usage: run.sh DATA BASE WORK [FIRST_STAGE [LAST_STAGE]]
# docs/models.md says what DATA and BASE are. A stage that was interrupted resumes.
# SHRINK=1000 divides the amounts of text and the steps, for a trial; ENCODER names another encoder.
set -euo pipefail
data=$(realpath "${1:?the data folder}")
base=$(realpath "${2:?the diacritizer to start from}")
labels=$(realpath "$(dirname "$0")/../../labels")
mkdir -p "${3:?a work folder}"
cd "$3"
first=${4:-1} last=${5:-15}
shrink=${SHRINK:-1}
jobs=(--jobs "${JOBS:-1}")
# glibc otherwise hands memory back and asks for it again at every step.
export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=2000000000
export ASR_TEXTPREP_STATES=${ASR_TEXTPREP_STATES:-$PWD/states.sqlite}

stage() { ((first <= $1 && $1 <= last)) && echo "Stage $1: $2"; }
size() { echo $(($1 / shrink + 1)); }
label() {
  asr-textprep diacritize --model "$1" --dialect msa --restore-spelling --format text "${jobs[@]}" "$2" |
    python "$labels/stems.py" mend
}
# The manifests name the inputs, so they are reached by a path that is the same everywhere.
ln -sfn "$data" data
vowelized() { for name; do echo "data/vowelized/train/$name.txt.bz2"; done; }
mapfile -t clauses < <(vowelized classical-clauses-{0..7})
mapfile -t older < <(vowelized modern-{children,books,bible} quran)
mapfile -t modern < <(vowelized modern-{proofread,composed,news})
books=$(vowelized classical-books)
modern+=(proofread.txt composed.txt)

if stage 1 "our labels as text, and the sentences for the teacher"; then
  python "$labels/restore.py" data -o .
  python "$labels/choose.py" data --words "$(size 1100000)" >chosen.txt
fi

if stage 2 "the base learns the modern labels"; then
  asr-textprep train diacritizer -o modern --fine-tune "$base" --drop-phrases "${jobs[@]}" \
    --steps "$(size 700)" --step-tokens 6000 --rate 0.003 \
    "${modern[@]}" "${older[@]}" "${clauses[0]}" --weights 13 5 3 25 12 13 3 1.5 0.5 24
fi

if stage 3 "a first teacher"; then
  asr-textprep train teacher -o first-head --fine-tune modern "${jobs[@]}" \
    --encoder "${ENCODER:-FacebookAI/xlm-roberta-large}" \
    --steps "$(size 900)" --source-tokens "$(size 500000)" "${modern[@]}"
fi

if stage 4 "it vowelizes the chosen sentences"; then
  label first-head chosen.txt >taught.txt
fi

if stage 5 "the network learns from them"; then
  asr-textprep train diacritizer -o network --fine-tune modern "${jobs[@]}" \
    --steps "$(size 3000)" --step-tokens 6000 --rate 0.003 \
    taught.txt "${modern[@]}" "${older[@]}" "$books" "${clauses[@]:1:2}" \
    --weights 28 5 2 1.5 12 5.5 4 1.5 0.3 0.2 12 14 14
fi

if stage 6 "its phrase table"; then
  asr-textprep train phrases -o first --model network "${jobs[@]}" \
    --entries 5000000 --temperature 1.9 \
    "${clauses[@]}" taught.txt "${modern[@]}" "${older[@]:0:2}"
fi

if stage 7 "the decomposer, on every second line of Wikipedia and the chosen sentences"; then
  # The last 2,000 lines are set aside for tuning.
  bzcat data/text/wikipedia.txt.bz2 | head -n "-$(size 2000)" >wikipedia.txt
  awk 'NR % 2' wikipedia.txt >half.txt
  asr-textprep train decomposer half.txt chosen.txt -o decomposer --model first --prune 2 "${jobs[@]}"
fi

if stage 8 "the back-mapper, on Wikipedia in standard spelling"; then
  models=(--model first --splitter decomposer --dialect msa "${jobs[@]}")
  awk 'NR % 25 == 1' wikipedia.txt | asr-textprep normalize --format text --dialect msa |
    asr-textprep decompose --format text --scheme d2+rejoin "${models[@]}" -o standard.txt
  asr-textprep train backmapper standard.txt -o backmapper "${models[@]}"
fi

if stage 9 "English words"; then
  ln -sf data/cmudict.dict .
  asr-textprep train english cmudict.dict -o english
fi

if stage 10 "a second teacher, around the first diacritizer"; then
  asr-textprep train teacher -o second-head --fine-tune first "${jobs[@]}" \
    --encoder "${ENCODER:-FacebookAI/xlm-roberta-large}" \
    --steps "$(size 899)" --source-tokens "$(size 499999)" "${modern[@]}"
fi

if stage 11 "the sentences that the first diacritizer doubts"; then
  python "$labels/choose.py" data --words "$(size 1300000)" --doubts first \
    --apart data/vowelized/eval >doubted.txt
fi

if stage 12 "the second teacher vowelizes them"; then
  label second-head doubted.txt >lessons.txt
fi

teachers=(--teacher first-head --teacher second-head)
if stage 13 "the network learns both teachers' probabilities"; then
  asr-textprep train diacritizer -o student --fine-tune first --drop-phrases "${jobs[@]}" \
    "${teachers[@]}" --steps "$(size 3600)" --step-tokens 6000 --rate 0.003 \
    lessons.txt "${modern[@]}" interface.txt "${older[@]}" "$books" "${clauses[@]:3:2}" \
    --weights 49 3.3 1.3 1 7.5 3.4 1 3 1 0.3 0.2 7 11 11
fi

if stage 14 "its phrase table"; then
  asr-textprep train phrases -o diacritizer --model student "${jobs[@]}" \
    --entries 5000000 --temperature 1.9 \
    "${clauses[@]}" lessons.txt "${modern[@]}" interface.txt "${older[@]:0:2}"
fi

if stage 15 "one head learns from both teachers"; then
  asr-textprep train teacher -o accurate --fine-tune second-head "${jobs[@]}" \
    "${teachers[@]}" --steps "$(size 700)" --source-tokens "$(size 700000)" --rate 0.002 \
    lessons.txt "${modern[@]}" interface.txt --weights 70 6 2 2 12 5 3
fi

echo "Copy accurate, diacritizer, decomposer, backmapper and english from $PWD into asr_textprep/models."
