#!/usr/bin/env bash
# Rebuilds the bundled models. Usage: run.sh DATA WORK [FIRST_STAGE]
# docs/models.md lists what DATA must hold. A stage that was interrupted resumes.
set -euo pipefail
data=${1:?the data folder}
work=${2:?a work folder}
stage=${3:-1}
mkdir -p "$work"
# glibc otherwise hands memory back and asks for it again at every step.
export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=2000000000

vowelized() { for name; do echo "$data/vowelized/train/$name.txt.bz2"; done; }
mapfile -t modern < <(vowelized modern-bible modern-books modern-news modern-noisy)
mapfile -t clauses < <(vowelized classical-clauses-{0..7})
books=$(vowelized classical-books)
quran=$(vowelized quran)
analyser=(--morph-db "$work/almor.db")

if ((stage <= 1)); then
  echo "Stage 1: unpack, and set the last 2,000 lines of Wikipedia aside for tuning"
  bzcat "$data/morphology/almor-msa-r13.db.bz2" >"$work/almor.db"
  bzcat "$data/text/wikipedia.txt.bz2" >"$work/wikipedia.txt"
  head -n "$(($(wc -l <"$work/wikipedia.txt") - 2000))" "$work/wikipedia.txt" >"$work/wikipedia-train.txt"
  tail -n 2000 "$work/wikipedia.txt" >"$work/wikipedia-dev.txt"
fi

if ((stage <= 2)); then
  echo "Stage 2: a first network, on vowelized and bare text"
  asr-textprep train diacritizer -o "$work/first" --steps 4600 "${analyser[@]}" \
    "$books" "${clauses[@]:0:3}" "${modern[@]}" "$quran" "$work/wikipedia-train.txt" \
    --weights 12 11 11 11 4 5 1.5 1.5 0.5 42.5
fi

if ((stage <= 3)); then
  echo "Stage 3: vowelized text alone, which undoes the biases that bare text leaves"
  asr-textprep train diacritizer -o "$work/second" --fine-tune "$work/first" --steps 1000 \
    "${analyser[@]}" "$books" "${clauses[@]:3:2}" "${modern[@]}" "$quran" \
    --weights 20 34 34 4 5 1 1.5 0.5
fi

if ((stage <= 4)); then
  echo "Stage 4: a first teacher vowelizes some of Wikipedia, and the network learns from it"
  # Lines with the commonest misspellings are left out, since the labels teach spelling too.
  grep -vE '(^| )و?(الى|ان|انه|او|اذا|فى|التى|اول|اكثر|ايضا)( |$)' "$work/wikipedia-train.txt" >"$work/careful.txt"
  asr-textprep train teacher -o "$work/taught.txt" --fine-tune "$work/second" "${analyser[@]}" \
    --label "$work/careful.txt" --tokens 890000 "${modern[@]}" --weights 16 46 16 22
  asr-textprep train diacritizer -o "$work/modern" --fine-tune "$work/second" --steps 1800 \
    "${analyser[@]}" "$work/taught.txt" "$books" "${clauses[5]}" "${modern[@]}" "$quran" \
    --weights 55 16 18 3 4 2 1.5 0.5
fi

if ((stage <= 5)); then
  echo "Stage 5: all the classical text"
  asr-textprep train diacritizer -o "$work/classical" --fine-tune "$work/modern" --steps 9700 \
    "${analyser[@]}" "$books" "${clauses[@]}" "${modern[@]}" "$quran" \
    --weights 9 10.5 10.5 10.5 10.5 10.5 10.5 10.5 10.5 2 2.5 0.5 1.2 0.3
fi

if ((stage <= 6)); then
  echo "Stage 6: two teachers vowelize every sentence of Wikipedia that they can"
  asr-textprep train teacher -o "$work/taught-all.txt" "${analyser[@]}" \
    --fine-tune "$work/modern" --fine-tune "$work/classical" \
    --label "$work/careful.txt" --tokens 4000000 "${modern[@]}" --weights 16 46 16 22
fi

if ((stage <= 7)); then
  echo "Stage 7: the network"
  asr-textprep train diacritizer -o "$work/network" --fine-tune "$work/classical" --steps 26500 \
    "${analyser[@]}" "$work/taught-all.txt" "$books" "${clauses[@]}" "${modern[@]}" "$quran" \
    --weights 43 6.5 5.5 5.5 5.5 5.5 5.5 5.5 5.5 5.5 1.8 2.5 0.7 1.2 0.3
fi

if ((stage <= 8)); then
  echo "Stage 8: its phrase table"
  asr-textprep train phrases -o "$work/diacritizer" --model "$work/network" \
    "${clauses[@]}" "$work/taught-all.txt" "${modern[@]:0:3}"
  echo "Copy $work/diacritizer over asr_textprep/models/diacritizer, then run stage 9."
  exit
fi

if ((stage <= 9)); then
  echo "Stage 9: the decomposer, on every second line of Wikipedia"
  awk 'NR % 2' "$work/wikipedia-train.txt" >"$work/half.txt"
  (cd "$work" && asr-textprep train decomposer half.txt --prune 2 -o decomposer)
  echo "Copy $work/decomposer over asr_textprep/models/decomposer, then run stage 10."
  exit
fi

echo "Stage 10: the back-mapper, on Wikipedia in standard spelling"
awk 'NR % 25 == 0' "$work/wikipedia-train.txt" |
  asr-textprep normalize | asr-textprep decompose --scheme d2+rejoin -o "$work/standard.txt"
(cd "$work" && asr-textprep train backmapper standard.txt -o backmapper)
echo "Copy $work/backmapper over asr_textprep/models/backmapper."
