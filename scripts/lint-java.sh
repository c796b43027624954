#!/bin/bash
# Compiles each Java program with every javac warning as an error. The hazards are left out:
# they do on purpose what javac warns of.
#
# usage: lint-java.sh JMH_CORE.jar
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/.."

libraries=${JAVA_LIBRARIES:-/usr/share/java}
class_path=$1:$libraries/asm.jar:$libraries/asm-tree.jar:$libraries/junit4.jar:$libraries/org.jacoco.core.jar$(awk -F, -v folder="$libraries" \
    'FNR > 1 { for (i = split($4, jars, " "); i > 0; i--) printf ":%s/%s", folder, jars[i] }' \
    benchmarks/{workloads,further}.csv)
classes=$(mktemp -d)
trap 'rm -rf "$classes"' EXIT

status=0
for folder in runner/probe/ benchmarks/ examples/ tests/tools/ tests/{corpus,fuzz,generator,integration}/ tests/fixtures/*/; do
    # "path" is off because Debian's jars name optional jars that need not be installed.
    find "$folder" -name '*.java' -print0 | xargs -0 --no-run-if-empty \
        "${JDK:+$JDK/bin/}javac" -J-XX:TieredStopAtLevel=1 -encoding UTF-8 --release 17 \
        -Xlint:all,-path -Werror -cp "$class_path" -d "$classes" || status=1
done
exit "$status"
