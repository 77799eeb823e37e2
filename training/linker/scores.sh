#!/bin/sh
# Scores the linker and the silence rule with the public data and tools: sh training/linker/scores.sh ../shared
set -eu
shared=${1:?usage: scores.sh SHARED_FOLDER}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

score() {
    python "$shared/tools/score_discussions.py" "$scratch/$1.labels.jsonl" "$scratch/found.jsonl"
}

compare() {
    topicbot import "$scratch/$1.zip" --db "$scratch/$1.db" >/dev/null
    topicbot discussions all --json --db "$scratch/$1.db" >"$scratch/found.jsonl"
    echo "$1 linker $(score "$1")"
    for seconds in ${GAPS-60 600 3600}; do
        python -m training.linker.baseline "$scratch/$1.zip" "$seconds" >"$scratch/found.jsonl"
        echo "$1 silence-$seconds $(score "$1")"
    done
}

for name in irc-dev irc-other-dev slack-qa-dev; do
    cp "$shared/data/labelled/$name.zip" "$shared/data/labelled/$name.labels.jsonl" "$scratch"
    compare "$name"
done
for cut in hubspot=2019-05 foc=2020-07 vim-jp=2020-03; do
    name=${cut%=*}
    python "$shared/tools/cut_export.py" "$shared/data/exports/$name.zip" "${cut#*=}" \
        "$scratch/$name.zip" "$scratch/$name.labels.jsonl"
    compare "$name"
done
