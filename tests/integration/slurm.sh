# shellcheck shell=bash
# --launcher with a real Slurm. tests/e2e/launcher.sh has more ways to lose a job.

# shellcheck source=tests/e2e/training.lib.sh
source "$ROOT/tests/e2e/training.lib.sh"

test_training_survives_a_cancelled_job_and_a_frozen_one() {
    # shellcheck disable=SC2016 # For the wrapper to expand.
    wrap_java 'echo "$SLURM_JOB_ID" >>jobs
        if [[ $* == */trial-* ]]; then
            if mkdir cancelled 2>/dev/null; then scancel "$SLURM_JOB_ID"; exec sleep 600; fi
            if [[ -e cancelled/seen ]] && mkdir frozen 2>/dev/null; then kill -STOP $PPID; fi
            touch cancelled/seen
        fi'
    # shellcheck disable=SC2016 # For the inner shell to expand.
    run "$ROOT/scripts/with-slurm.sh" bash -c '"$@" && until [[ -z $(squeue --noheader) ]]; do sleep 0.2; done' - \
        "${TRAIN[@]}" --trials 4 --workers 2 --launcher 'srun -N1 -n1' --java ./java --timeout 5s --queue-timeout 5s --json
    assert_status 0
    assert_json stdout '.trials == 4 and .trials_failed == 0 and .workers == 2'
    assert_contains stderr 'a job was lost'
    # It may be the cancelled job's second try, and only a job's first loss is told.
    [[ -d frozen ]] || fail 'no job was frozen'
    assert_equal 4 "$(query 'SELECT count(*) FROM times')" 'the pairs'
    ! grep -qx '' jobs || fail 'a JVM ran outside Slurm'
}
