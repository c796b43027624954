# shellcheck shell=bash
# shellcheck disable=SC2016,SC2034 # The wrapper expands its own lines, and the tests use the variables.
# What the tests that train share.

CALLS=$FIXTURES/calls.jar
QUICK=(--timing wall --repeats 1 --confirm-runs 2 --target interpreter)
TRAIN=(inline-learn train "$CALLS" "${QUICK[@]}" -o out)

query() {
    sqlite3 -readonly -cmd '.timeout 10000' out/experience.db "$1"
}

# copy_programs NAME...: NAME.jar for each, which differ in a comment.
copy_programs() {
    local name
    for name in "$@"; do
        cp "$CALLS" copy.zip
        zip -qz copy.zip <<<"$name"
        mv copy.zip "$name.jar"
    done
}

# wrap_java LINE: makes ./java, which runs the line first. In it, $jar is the jar to be run.
wrap_java() {
    printf '%s\n' '#!/bin/bash' 'jar=${!#}' "$1" 'exec "$JAVA_HOME/bin/java" "$@"' >java
    chmod +x java
}
