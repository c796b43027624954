#!/bin/bash
# Trials a minute with one worker and with two, through a single-node Slurm.
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"

TRIALS=${TRIALS:-100}
SETTINGS=$TRIALS
COLUMNS_MEASURED=workers,trials,trials_failed,trials_per_minute,speedup,low,high

# Each result is timed on the same terms, by duets on this machine.
measure_one() {
    local workers argument
    argument=$(($(about "$1" jit_argument) / 2))
    for workers in 1 2; do
        rm -rf "${3:?}/$workers" # The rate is of one sitting.
        scripts/with-slurm.sh "$tool" train "$2" -o "$3/$workers" --java "$(command -v "$JAVA")" --json --whole-program \
            --target c1 --trials "$TRIALS" --repeats 1 --confirm-runs 10 --workers $workers --launcher 'srun -N1 -n1' \
            -- "$argument" >"$3/$workers.json"
        inline_learn compare "$2" "$3/$workers/optimized.jar" --target c1 --timing duet --runs 30 --repeats 1 \
            -- "$argument" >"$3/$workers.compare.json"
        echo "$(cells "$3/$workers.json" '.workers, .trials, .trials_failed, .trials_per_minute'),$(cells "$3/$workers.compare.json" '.speedup, .ci95[]')"
    done
}

measure_all math
readonly PAIRS='group_by(.program) | map(sort_by(.workers))'
judge 'Trials a minute, two workers over one' "$PAIRS | map(.[1].trials_per_minute / .[0].trials_per_minute) | min" '>= 1.7' 1
judge "The result's speedup, two workers over one" "$PAIRS | map(.[1].speedup / .[0].speedup) | min" '>= 0.98' 1
finish
