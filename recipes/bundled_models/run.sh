#!/usr/bin/env bash
# Rebuilds the bundled models. Usage: run.sh DATA WORK [FIRST_STAGE]
# docs/models.md lists what DATA must hold. Stage 2 resumes if it was interrupted.
set -euo pipefail
data=${1:?the data folder}
work=${2:?a work folder}
stage=${3:-1}
vowelized=$data/vowelized/train
mkdir -p "$work"

if ((stage <= 1)); then
  echo "Stage 1: unpack, and set the last 2,000 lines of Wikipedia aside for tuning"
  bzcat "$data/morphology/almor-msa-r13.db.bz2" >"$work/almor.db"
  bzcat "$data/text/wikipedia.txt.bz2" >"$work/wikipedia.txt"
  head -n "$(($(wc -l <"$work/wikipedia.txt") - 2000))" "$work/wikipedia.txt" >"$work/wikipedia-train.txt"
  tail -n 2000 "$work/wikipedia.txt" >"$work/wikipedia-dev.txt"
fi

if ((stage <= 2)); then
  echo "Stage 2: the diacritizer"
  # glibc otherwise hands memory back and asks for it again at every step.
  MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=2000000000 \
    asr-textprep train diacritizer -o "$work/diacritizer" --steps 4600 --morph-db "$work/almor.db" \
    "$vowelized/classical-books.txt.bz2" \
    "$vowelized/classical-clauses-0.txt.bz2" \
    "$vowelized/classical-clauses-1.txt.bz2" \
    "$vowelized/classical-clauses-2.txt.bz2" \
    "$vowelized/modern-bible.txt.bz2" \
    "$vowelized/modern-books.txt.bz2" \
    "$vowelized/modern-news.txt.bz2" \
    "$vowelized/modern-noisy.txt.bz2" \
    "$vowelized/quran.txt.bz2" \
    "$work/wikipedia-train.txt" \
    --weights 12 11 11 11 4 5 1.5 1.5 0.5 42.5
  echo "Copy $work/diacritizer over asr_textprep/models/diacritizer, then run stage 3."
  exit
fi

echo "Stage 3: the back-mapper, on Wikipedia in standard spelling"
awk 'NR % 25 == 0' "$work/wikipedia-train.txt" |
  asr-textprep normalize | asr-textprep decompose --scheme d2+rejoin -o "$work/standard.txt"
(cd "$work" && asr-textprep train backmapper standard.txt --prune 1 -o backmapper)
echo "Copy $work/backmapper over asr_textprep/models/backmapper."
