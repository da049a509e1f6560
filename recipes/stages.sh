# shellcheck shell=bash
# What the speech recipes share: options, numbered stages, environments, the corpus and its text.
# Each run.sh sources this, defines its stages as functions, and ends with run_stages.
set -euo pipefail
recipes=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
recipe=$(cd "$(dirname "$0")" && pwd)
export OMP_NUM_THREADS=1 PYTHONUTF8=1

fail() {
  echo "error: $*" >&2
  exit 1
}

usage="Usage: $0 WORK [--corpus PATH] [--dev PATH] [--test PATH] [--lm-text FILE] [--from N]
       [--to N] [--jobs N] [--envs DIR] [--utterances N] [--epochs N] [--units NAME]. See $recipes/README.md."
work='' corpus='' dev='' test='' lm_texts=() from='' to=99 envs='' utterances='' epochs='' units=''
jobs=$(getconf _NPROCESSORS_ONLN)
while (($#)); do
  case $1 in
    -h | --help) echo "$usage" && exit ;;
    --corpus | --dev | --test | --lm-text | --envs | --units | --from | --to | --jobs | --utterances | --epochs)
      (($# > 1)) || fail "$1 needs a value. $usage"
      case $1 in
        --corpus | --dev | --test | --lm-text) [[ -e $2 ]] || fail "$2: no such file or folder." ;;
        --envs | --units) ;;
        *) [[ $2 =~ ^[1-9][0-9]*$ ]] || fail "$1 is $2. Give a number from 1." ;;
      esac
      name=${1#--}
      if [[ $1 == --lm-text ]]; then lm_texts+=("$2"); else printf -v "$name" %s "$2"; fi
      shift
      ;;
    -*) fail "unknown option $1. $usage" ;;
    *) [[ -z $work ]] || fail "give one WORK folder. $usage" && work=$1 ;;
  esac
  shift
done
[[ -n $work ]] || fail "$usage"
[[ -z $units || $recipe == */espnet_asr ]] || fail "--units is for espnet_asr alone."
[[ -z $epochs || $recipe != */kaldi_asr ]] || fail "--epochs is for the neural recipes. Leave it out."
[[ -n $corpus || -z $dev$test ]] || fail "--dev and --test need a --corpus to train on."
[[ -z $corpus || -z $utterances ]] || fail "--utterances is for the synthetic corpus. Leave it out."
# What the first stage is made from. Audio files are not read for it.
inputs=$(for path in "$corpus" "$dev" "$test" "${lm_texts[@]}"; do
  { [[ -z $path ]] || cat "$path" "$path"/{text,metadata.csv,wav.scp,segments,utt2spk}; } 2>/dev/null |
    cksum || true
done)
command -v asr-textprep >/dev/null ||
  fail "asr-textprep is not on the PATH. Activate an environment with: pip install '.[recipes]'"
# The interpreter beside the command has the package.
python=$(dirname "$(command -v asr-textprep)")/python
"$python" -c 'import soundfile, soxr' 2>/dev/null || fail "run: pip install '.[recipes]'"

# Stages replace their own files, so they must have the folder to themselves.
[[ -e $work/done/$(basename "$recipe") || -z $(ls -A "$work" 2>/dev/null) ]] ||
  fail "$work holds files that this recipe did not write. Choose a new or empty folder."
mkdir -p "$work/done" "$work/log" "${envs:=$work/envs}"
touch "$work/done/$(basename "$recipe")"
started_in=$PWD envs=$(cd "$envs" && pwd)
cd "$work"
work=$PWD

# check_unchanged STAGE SETTINGS NAME: a stage that is done must have had these settings.
check_unchanged() {
  if [[ -e done/$1 && $(<"done/settings$1") != "$2" ]] && ((${from:-99} > $1)); then
    fail "$work was made with another $3. Add --from $1, or choose a new folder."
  fi
  echo "$2" >"done/settings$1"
}

# Runs each stage that is not done yet, or each from --from on. A stage is "function: title".
run_stages() {
  local number=0 stage later
  ((${from:-1} <= $# && ${from:-1} <= to)) || fail "--from is past --to, or past stage $#."
  check_unchanged 1 "$inputs $utterances $units" "corpus, --dev, --test, --lm-text, --utterances or --units"
  check_unchanged 4 "$epochs" --epochs
  for stage; do
    number=$((number + 1))
    ((number <= to)) || return 0
    [[ -e done/$number ]] && ((number < ${from:-99})) && continue
    for ((later = number; later <= $#; later++)); do rm -f "done/$later"; done
    echo "Stage $number:${stage#*:}"
    local log=$work/log/$number.log TIMEFORMAT='%0R s (CPU: %0U s user, %0S s system)'
    set +e
    { time { (
      set -e
      "${stage%%:*}"
    ) >"$log" 2>&1; }; } 2>log/time
    local status=$?
    set -e
    if ((status)); then
      tail -n 15 "$log" >&2
      fail "stage $number failed; see $log. Mend the cause, and run the same command."
    fi
    mv log/time "done/$number"
    echo "  $(<"done/$number")"
  done
  cat results.md
}

# Runs `function line-of-words` for each further argument, --jobs at a time.
in_parallel() {
  local function=$1 arguments running=()
  shift
  for arguments; do
    if ((${#running[@]} >= jobs)); then
      wait "${running[0]}"
      running=("${running[@]:1}")
    fi
    # shellcheck disable=SC2086
    "$function" $arguments &
    running+=($!)
  done
  for arguments in "${running[@]}"; do wait "$arguments"; done
}

make_corpus() {
  rm -rf corpus
  # Paths in the user's options and wav.scp are relative to where the recipe was started.
  (cd "$started_in" && "$python" "$recipes/corpus/build.py" "$work/corpus" "$@" \
    ${utterances:+--utterances "$utterances"} ${corpus:+--corpus "$corpus"} ${dev:+--dev "$dev"} \
    ${test:+--test "$test"} --lm-text "${lm_texts[@]}")
}

# ESPnet takes no segments or commands, and does not resample.
make_corpus_of_files() { make_corpus --plain-files "$@"; }

# text/{train,dev,test} from `prepare`, and text/all.txt: the raw text of the language models.
prepare_text() {
  local more=() set
  rm -rf text
  [[ -s corpus/lm.txt ]] && more=(--lm-text corpus/lm.txt)
  asr-textprep prepare corpus/train "${more[@]}" -j "$jobs" -o text/train
  for set in dev test; do asr-textprep prepare "corpus/$set" -j "$jobs" -o "text/$set"; done
  cut -d ' ' -f 2- corpus/train/text | cat - corpus/lm.txt >text/all.txt
}

# script PYTHON NAME [ARGUMENT...]: runs the recipe's script, which can import from this folder.
script() { PYTHONPATH=$recipes${PYTHONPATH:+:$PYTHONPATH} "$1" "$recipe/$2" "${@:3}"; }

torch_python=$envs/torch/bin/python
make_torch_environment() {
  [[ -e $torch_python ]] || "$python" -m venv "$envs/torch"
  "$torch_python" -m pip install "$recipes/..[espnet]"
}

# error_rate wer|cer REFERENCE HYPOTHESIS [OPTION...]
error_rate() {
  asr-textprep score wer --json "${@:2}" |
    "$python" -c 'import json, sys; print("%.1f" % json.load(sys.stdin)["references"][0][sys.argv[1]])' "$1"
}

# ESPnet's token list for the tokens of the Kaldi text files on standard input.
token_list() {
  printf '<blank>\n<unk>\n'
  awk '{ for (i = 2; i <= NF; i++) print $i }' | LC_ALL=C sort -u
  printf '<sos/eos>\n'
}

# train_in_espnet asr|tts TRAIN-FOLDER DEV-FOLDER [OPTION...]; an interrupted run resumes.
train_in_espnet() {
  local command=("$torch_python" -m "espnet2.bin.$1_train" --config "$recipe/train.yaml"
    --train_data_path_and_name_and_type "$2/wav.scp,speech,sound"
    --train_data_path_and_name_and_type "$2/text,text,text"
    --valid_data_path_and_name_and_type "$3/wav.scp,speech,sound"
    --valid_data_path_and_name_and_type "$3/text,text,text" "${@:4}")
  # Tacotron 2 needs each batch in order of its texts' lengths.
  local by=speech_shape
  [[ $1 == tts ]] && by=text_shape
  export OMP_NUM_THREADS=$jobs
  [[ -e stats/valid/feats_stats.npz ]] ||
    "${command[@]}" --collect_stats true --normalize none --output_dir stats \
      --train_shape_file "$2/text" --valid_shape_file "$3/text"
  # ESPnet would resume a model of more epochs than are asked for, and train nothing.
  [[ $(cat exp/epochs 2>/dev/null) == "$epochs" ]] || rm -rf exp
  mkdir -p exp && echo "$epochs" >exp/epochs
  "${command[@]}" --resume true --output_dir exp ${epochs:+--max_epoch "$epochs"} \
    --train_shape_file stats/train/$by --valid_shape_file stats/valid/$by
}
