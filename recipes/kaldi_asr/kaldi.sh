# shellcheck shell=bash
# Kaldi's binaries, from features to timed words. A system is a scheme and a lexicon, which is named
# for its units. Paths are relative to the work folder.

silence=1
lm_weights=(8 10 12 14 16 18 20 24)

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
  "$python" "$recipes/corpus/audio.py" "$data" |
    compute-mfcc-feats --use-energy=false ark:- "ark,scp:$raw,$raw.scp"
  compute-cmvn-stats "--spk2utt=ark:$data/spk2utt" "scp:$raw.scp" "ark:features/$1.cmvn.ark"
  apply-cmvn "--utt2spk=ark:$data/utt2spk" "ark:features/$1.cmvn.ark" "ark:$raw" ark:- |
    add-deltas ark:- "ark,scp:features/$1.ark,features/$1.scp"
  rm "$raw" "$raw.scp"
}

# Monophones need little speech: features/few.scp has about 20 minutes from all over the corpus.
choose_few() {
  awk 'NR == FNR { total += $2; next } FNR % (1 + int(total / 1200)) == 0' \
    corpus/train/utt2dur features/train.scp >features/few.scp
}

make_lang() {
  local lang=lang/$1-$2 name
  "$python" "$recipe/lang.py" "systems/$1/$2" "$lang"
  for name in L L_disambig; do
    fstcompile "--isymbols=$lang/phones.txt" "--osymbols=$lang/words.txt" "$lang/$name.txt" |
      fstarcsort --sort_type=olabel >"$lang/$name.fst"
  done
}

# The graphs of the utterances in features/SET.scp.
# compile_graphs FOLDER SCHEME UNITS SET
compile_graphs() {
  awk 'NR == FNR { wanted[$1]; next } $1 in wanted' "features/$4.scp" "systems/$2/text" |
    look_up "lang/$2-$3/words.txt" 1 2 >"$1/text.int"
  compile-train-graphs "$1/tree" "$1/final.mdl" "lang/$2-$3/L.fst" "ark:$1/text.int" "ark:$1/graphs"
}

# align FOLDER SET
align() {
  gmm-align-compiled --transition-scale=1 --acoustic-scale=0.1 --self-loop-scale=0.1 --beam=8 \
    --retry-beam=40 "$1/final.mdl" "ark:$1/graphs" "scp:features/$2.scp" "ark:$1/alignment"
}

# Passes of re-estimation, with a new alignment before each whose number STEP divides.
# reestimate FOLDER SET PASSES STEP FIRST-GAUSSIANS LAST-GAUSSIANS
reestimate() {
  local pass
  for ((pass = 1; pass <= $3; pass++)); do
    ((pass % $4)) || align "$1" "$2"
    gmm-acc-stats-ali "$1/final.mdl" "scp:features/$2.scp" "ark:$1/alignment" "$1/stats"
    gmm-est --min-gaussian-occupancy=3 "--mix-up=$(($5 + ($6 - $5) * pass / $3))" \
      "$1/final.mdl" "$1/stats" "$1/final.mdl"
  done
}

# Monophones from a flat start, and then triphones of words, sized by the amount of speech. A word's
# morphemes have its units, so the D2 model starts from the word model.
train_units() {
  local lang=lang/word-$1 mono=exp/mono-$1 tri=exp/word-$1 d2=exp/d2-$1 leaves
  leaves=$(awk '{ total += $2 } END { print int(100 + 7 * sqrt(total)) }' corpus/train/utt2dur)
  mkdir -p "$mono" "$tri" "$d2"
  gmm-init-mono "--train-feats=ark:subset-feats --n=100 scp:features/few.scp ark:- |" \
    "$lang/topo" 39 "$mono/final.mdl" "$mono/tree"
  compile_graphs "$mono" word "$1" few
  align-equal-compiled "ark:$mono/graphs" scp:features/few.scp "ark:$mono/alignment"
  reestimate "$mono" few 16 2 120 500
  compile_graphs "$mono" word "$1" train
  align "$mono" train

  acc-tree-stats "--ci-phones=$silence" "$mono/final.mdl" scp:features/train.scp \
    "ark:$mono/alignment" "$tri/tree.stats"
  cluster-phones "$tri/tree.stats" "$lang/sets.int" "$tri/questions.int"
  compile-questions "$lang/topo" "$tri/questions.int" "$tri/questions"
  build-tree "--max-leaves=$leaves" "$tri/tree.stats" "$lang/roots.int" "$tri/questions" \
    "$lang/topo" "$tri/tree"
  gmm-init-model "$tri/tree" "$tri/tree.stats" "$lang/topo" "$tri/final.mdl"
  convert-ali "$mono/final.mdl" "$tri/final.mdl" "$tri/tree" "ark:$mono/alignment" \
    "ark:$tri/alignment"
  compile_graphs "$tri" word "$1" train
  reestimate "$tri" train 10 3 "$leaves" $((6 * leaves))

  cp "$tri"/{tree,final.mdl} "$d2"
  compile_graphs "$d2" d2 "$1" train
  reestimate "$d2" train 1 1 0 0
}

# The words and units that a system's last alignment chose, a word a line.
heard() {
  local exp=exp/$1-$2 lang=lang/$1-$2
  linear-to-nbest "ark:$exp/alignment" "ark:$exp/text.int" '' '' ark:- |
    lattice-align-words-lexicon "$lang/align_lexicon.int" "$exp/final.mdl" ark:- ark:- |
    lattice-1best ark:- ark:- | nbest-to-prons "$exp/final.mdl" ark:- - | cut -d ' ' -f 4- |
    look_up "$lang/words.txt" 2 1 1 | look_up "$lang/phones.txt" 2 2
}

# grammar LANG ARPA
grammar() { gzip -dc "$2" | arpa2fst '--disambig-symbol=#0' "--read-symbol-table=$1/words.txt" - -; }

# make_graph FOLDER LANG MODEL-FOLDER, from the folder's G.fst.
make_graph() {
  fsttablecompose "$2/L_disambig.fst" "$1/G.fst" | fstdeterminizestar --use-log=true |
    fstminimizeencoded | fstpushspecial |
    fstcomposecontext "--read-disambig-syms=$2/disambig.int" "$1/ilabels" |
    fstarcsort --sort_type=ilabel >"$1/CLG.fst"
  make-h-transducer "--disambig-syms-out=$1/disambig.int" "$1/ilabels" "$3/tree" "$3/final.mdl" \
    >"$1/H.fst"
  fsttablecompose "$1/H.fst" "$1/CLG.fst" | fstdeterminizestar --use-log=true |
    fstrmsymbols "$1/disambig.int" | fstrmepslocal |
    add-self-loops --self-loop-scale=0.1 --reorder=true "$3/final.mdl" >"$1/HCLG.fst"
}

# The language model's weight that gives the fewest wrong tokens.
# best_weight LATTICES LANG REFERENCE
best_weight() {
  local weight
  for weight in "${lm_weights[@]}"; do
    lattice-best-path "--lm-scale=$weight" "ark:$1" ark,t:- | look_up "$2/words.txt" 2 2 |
      compute-wer --text --mode=all "ark:$3" ark:- | awk -v w="$weight" '/%WER/ { print $2, w }'
  done | sort -n | awk 'NR == 1 { print $2 }'
}

# Lattices under the small 3-gram, rescored with each order, as CTM in the scheme's own tokens.
# decode_system SCHEME LEXICON ACOUSTIC-MODEL ORDER...
decode_system() {
  local out=decode/$1-$2 lang=lang/$1-$2 model=exp/$3 set order
  mkdir -p "$out"
  grammar "$lang" "systems/$1/small.arpa.gz" >"$out/G.fst"
  make_graph "$out" "$lang" "$model"
  fstproject --project_type=output "$out/G.fst" "$out/small.fst"
  for set in dev test; do
    gmm-latgen-faster --beam=10 --lattice-beam=5 --max-active=2000 --acoustic-scale=0.06 \
      --allow-partial=true "$model/final.mdl" "$out/HCLG.fst" "ark:features/$set.ark" ark:- |
      lattice-lmrescore --lm-scale=-1 ark:- "$out/small.fst" "ark:$out/$set.lattices"
  done
  for order in "${@:4}"; do
    grammar "$lang" "systems/$1/$order.arpa.gz" | fstproject --project_type=output >"$out/$order.fst"
    for set in dev test; do
      lattice-lmrescore "ark:$out/$set.lattices" "$out/$order.fst" "ark:$out/rescored"
      [[ $set == test ]] || best_weight "$out/rescored" "$lang" "systems/$1/dev.text" >"$out/$order.weight"
      lattice-align-words-lexicon "$lang/align_lexicon.int" "$model/final.mdl" "ark:$out/rescored" ark:- |
        lattice-to-ctm-conf "--inv-acoustic-scale=$(<"$out/$order.weight")" ark:- - |
        look_up "$lang/words.txt" 2 5 5 >"$out/$set.$order.tokens.ctm"
    done
  done
  rm "$out"/*.fst "$out/rescored"
}
