#!/usr/bin/env bash
# Runs the four speech recipes in full. Usage: run_all.sh WORK [OPTION...], as in README.md.
set -euo pipefail
work=${1:?Usage: run_all.sh WORK [OPTION...]}
shift
for name in kaldi_asr espnet_asr espnet_tts torchaudio_ctc; do
  printf '\n# %s\n\n' "$name"
  # Each recipe gets the options that it has.
  options=()
  for ((i = 1; i <= $#; i++)); do
    case $name${!i} in
      kaldi_asr--epochs | kaldi_asr--units | espnet_tts--units | torchaudio_ctc--units) ((i++)) ;;
      *) options+=("${!i}") ;;
    esac
  done
  "$(dirname "$0")/$name/run.sh" "$work/$name" --envs "$work/envs" "${options[@]}"
done
