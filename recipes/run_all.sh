#!/usr/bin/env bash
# Runs the four speech recipes in full. Usage: run_all.sh WORK [OPTION...], as in README.md.
set -euo pipefail
work=${1:?Usage: run_all.sh WORK [OPTION...]}
for name in kaldi_asr espnet_asr espnet_tts torchaudio_ctc; do
  printf '\n# %s\n\n' "$name"
  "$(dirname "$0")/$name/run.sh" "$work/$name" --envs "$work/envs" "${@:2}"
done
