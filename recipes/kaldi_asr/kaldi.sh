# shellcheck shell=bash
# Kaldi's binaries, from features to timed words. A system is a scheme and a kind of unit.
# Paths are relative to the work folder.

silence=1
lm_weight=14

# Replaces the words from field FIELD on by the other column of a symbol table.
# look_up TABLE KEY-COLUMN FIRST-FIELD [LAST-FIELD]
look_up() {
  awk -v key="$2" -v first="$3" -v last="${4:-0}" '
    NR == FNR { other[$key] = $(3 - key); next }
    { for (i = first; i <= (last ? last : NF); i++) $i = ($i in other) ? other[$i] : other["<UNK>"]
      print }' "$1" -
}

make_features() {
  local data=corpus/$1 raw=features/$1.raw.ark
  compute-mfcc-feats --use-energy=false "scp:$data/wav.scp" "ark,scp:$raw,$raw.scp"
  compute-cmvn-stats "--spk2utt=ark:$data/spk2utt" "scp:$raw.scp" "ark:features/$1.cmvn.ark"
  apply-cmvn "--utt2spk=ark:$data/utt2spk" "ark:features/$1.cmvn.ark" "ark:$raw" ark:- |
    add-deltas ark:- "ark:features/$1.ark"
}

make_lang() {
  local lang=lang/$1-$2 name
  "$python" "$recipe/lang.py" "systems/$1/$2" "$lang"
  for name in L L_disambig; do
    fstcompile "--isymbols=$lang/phones.txt" "--osymbols=$lang/words.txt" "$lang/$name.txt" |
      fstarcsort --sort_type=olabel >"$lang/$name.fst"
  done
}

# Passes of re-estimation, with a new alignment before every second one.
# reestimate FOLDER LANG PASSES FIRST-GAUSSIANS LAST-GAUSSIANS
reestimate() {
  local exp=$1 pass
  compile-train-graphs "$exp/tree" "$exp/final.mdl" "$2/L.fst" "ark:$exp/text.int" "ark:$exp/graphs"
  for ((pass = 1; pass <= $3; pass++)); do
    if [[ ! -e $exp/alignment ]]; then
      align-equal-compiled "ark:$exp/graphs" ark:features/train.ark "ark:$exp/alignment"
    elif ((pass % 2 == 0)); then
      gmm-align-compiled --transition-scale=1 --acoustic-scale=0.1 --self-loop-scale=0.1 \
        --beam=8 --retry-beam=40 "$exp/final.mdl" "ark:$exp/graphs" ark:features/train.ark \
        "ark:$exp/alignment"
    fi
    gmm-acc-stats-ali "$exp/final.mdl" ark:features/train.ark "ark:$exp/alignment" "$exp/stats"
    gmm-est --min-gaussian-occupancy=3 "--mix-up=$(($4 + ($5 - $4) * pass / $3))" \
      "$exp/final.mdl" "$exp/stats" "$exp/final.mdl"
  done
}

# Monophones from a flat start, and then triphones, sized by the amount of speech.
train_system() {
  local lang=lang/$1-$2 mono=exp/$1-$2/mono tri=exp/$1-$2/tri leaves
  leaves=$(awk '{ total += $2 } END { print int(100 + 7 * sqrt(total)) }' corpus/train/utt2dur)
  mkdir -p "$mono" "$tri"
  look_up "$lang/words.txt" 1 2 <"systems/$1/text" | tee "$mono/text.int" >"$tri/text.int"
  gmm-init-mono "--train-feats=ark:subset-feats --n=100 ark:features/train.ark ark:- |" \
    "$lang/topo" 39 "$mono/final.mdl" "$mono/tree"
  reestimate "$mono" "$lang" 16 120 500

  acc-tree-stats "--ci-phones=$silence" "$mono/final.mdl" ark:features/train.ark \
    "ark:$mono/alignment" "$tri/tree.stats"
  cluster-phones "$tri/tree.stats" "$lang/sets.int" "$tri/questions.int"
  compile-questions "$lang/topo" "$tri/questions.int" "$tri/questions"
  build-tree "--max-leaves=$leaves" "$tri/tree.stats" "$lang/roots.int" "$tri/questions" \
    "$lang/topo" "$tri/tree"
  gmm-init-model "$tri/tree" "$tri/tree.stats" "$lang/topo" "$tri/final.mdl"
  convert-ali "$mono/final.mdl" "$tri/final.mdl" "$tri/tree" "ark:$mono/alignment" \
    "ark:$tri/alignment"
  reestimate "$tri" "$lang" 8 "$leaves" $((6 * leaves))
}

# make_graph FOLDER LANG MODEL-FOLDER ARPA
make_graph() {
  gzip -dc "$4" | arpa2fst '--disambig-symbol=#0' "--read-symbol-table=$2/words.txt" - "$1/G.fst"
  fsttablecompose "$2/L_disambig.fst" "$1/G.fst" | fstdeterminizestar --use-log=true |
    fstminimizeencoded | fstpushspecial |
    fstcomposecontext "--read-disambig-syms=$2/disambig.int" "$1/ilabels" |
    fstarcsort --sort_type=ilabel >"$1/CLG.fst"
  make-h-transducer "--disambig-syms-out=$1/disambig.int" "$1/ilabels" "$3/tree" "$3/final.mdl" \
    >"$1/H.fst"
  fsttablecompose "$1/H.fst" "$1/CLG.fst" | fstdeterminizestar --use-log=true |
    fstrmsymbols "$1/disambig.int" | fstrmepslocal | fstminimizeencoded |
    add-self-loops --self-loop-scale=0.1 --reorder=true "$3/final.mdl" >"$1/HCLG.fst"
}

# Lattices under the 3-gram, rescored with each order, as CTM in the scheme's own tokens.
# decode_system SCHEME UNITS SCHEME-OF-THE-ACOUSTIC-MODEL ORDER...
decode_system() {
  local out=decode/$1-$2 lang=lang/$1-$2 model=exp/$3-$2/tri set order
  mkdir -p "$out"
  make_graph "$out" "$lang" "$model" "systems/$1/3.arpa.gz"
  fstproject --project_type=output "$out/G.fst" "$out/G.words.fst"
  for order in "${@:4}"; do
    gzip -dc "systems/$1/$order.arpa.gz" | arpa2fst '--disambig-symbol=#0' \
      "--read-symbol-table=$lang/words.txt" - - | fstproject --project_type=output >"$out/$order.fst"
  done
  for set in dev test; do
    gmm-latgen-faster --beam=13 --lattice-beam=6 --max-active=5000 --acoustic-scale=0.08 \
      --allow-partial=true "$model/final.mdl" "$out/HCLG.fst" "ark:features/$set.ark" ark:- |
      lattice-lmrescore --lm-scale=-1 ark:- "$out/G.words.fst" "ark:$out/$set.lattices"
    for order in "${@:4}"; do
      lattice-lmrescore "ark:$out/$set.lattices" "$out/$order.fst" ark:- |
        lattice-align-words-lexicon "$lang/align_lexicon.int" "$model/final.mdl" ark:- ark:- |
        lattice-to-ctm-conf "--inv-acoustic-scale=$lm_weight" ark:- - |
        look_up "$lang/words.txt" 2 5 5 >"$out/$set.$order.tokens.ctm"
    done
  done
}
