#!/bin/bash
# Installs whichever Debian packages of the named groups are missing, saying so first.
# On a system without apt, lists what is missing and fails.
#
# usage: install-packages.sh build|benchmarks|further|test|corpus|integration|slurm|deb|fuzz|lint...
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PATH:/usr/sbin:/sbin

# Prints a line for each need of a group: the Debian package, how to look for it, and what for.
# Looking for the thing itself accepts a JDK or a library that was installed some other way.
needs() {
    case $1 in
    build)
        echo "gcc command ${CC:-cc}"
        echo 'libc6-dev header stdio.h'
        echo 'default-jdk-headless jdk 17'
        echo 'libgsl-dev header gsl/gsl_rng.h'
        echo 'libcsv-dev header csv.h'
        echo 'libsqlite3-dev header sqlite3.h'
        echo 'libdeflate-dev header libdeflate.h'
        echo 'libmd-dev header sha2.h'
        echo 'liblinear-dev header linear.h'
        echo 'libpcre2-dev header pcre2.h'
        ;;
    benchmarks)
        awk -F, 'NR > 1 { print $3, "jar", $4 }' benchmarks/workloads.csv
        echo 'jq command jq'
        echo 'gnuplot-nox command gnuplot'
        ;;
    further)
        # A row has a package for each of its jars.
        awk -F, 'NR > 1 { split($3, packages, " ")
            for (i = split($4, jars, " "); i > 0; i--) print packages[i], "jar", jars[i] }' benchmarks/further.csv
        ;;
    test)
        echo 'chromium command chromium'
        echo 'libcriterion-dev header criterion/criterion.h'
        echo 'junit4 jar junit4.jar'
        echo 'libasm-java jar asm.jar'
        echo 'libjacoco-java jar org.jacoco.core.jar'
        echo 'libproguard-java jar proguard-retrace.jar'
        echo 'liblinear-tools command liblinear-train'
        echo 'procps command pgrep'
        echo 'sqlite3 command sqlite3'
        echo 'unzip command unzip'
        echo 'zip command zip'
        ;;
    corpus)
        echo 'maven command mvn'
        ;;
    integration)
        echo 'git command git'
        echo 'gradle command gradle'
        echo 'groff-base command groff'
        needs deb
        needs slurm
        ;;
    slurm)
        echo 'iproute2 command ip'
        echo 'munge command munged'
        echo 'slurm-client command srun'
        echo 'slurmctld command slurmctld'
        echo 'slurmd command slurmd'
        ;;
    deb)
        echo 'dpkg-dev command dpkg-shlibdeps'
        ;;
    fuzz)
        echo 'clang command clang'
        echo 'libclang-rt-dev sanitizer fuzzer,address,undefined'
        ;;
    lint)
        echo 'clang-format command clang-format'
        echo 'clang-tidy command clang-tidy'
        echo 'shellcheck command shellcheck'
        ;;
    *)
        echo "install-packages.sh: no group '$1'; there are build, benchmarks, further, test, corpus, integration, slurm, deb, fuzz and lint" >&2
        return 2
        ;;
    esac
}

is_present() {
    case $1 in
    command) command -v "${2%% *}" ;;
    header) echo "#include <$2>" | ${CC:-cc} -DPCRE2_CODE_UNIT_WIDTH=8 -E - ;;
    jar) [[ -f ${JAVA_LIBRARIES:-/usr/share/java}/$2 ]] ;;
    sanitizer)
        echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' |
            clang -fsanitize="$2" -x c -o /dev/null -
        ;;
    jdk) "${JAVA_HOME:+$JAVA_HOME/bin/}javac" --release "$2" --version ;;
    esac >/dev/null 2>&1
}

find_missing() {
    local package kind name
    missing=()
    while read -r package kind name; do
        is_present "$kind" "$name" || missing+=("$package")
    done <<<"$wanted"
}

give_up() {
    echo "Missing, by their Debian names: ${missing[*]}" >&2
    echo "$1" >&2
    exit 1
}

wanted=$(for group in "$@"; do needs "$group" || exit; done)
find_missing
((${#missing[@]} > 0)) || exit 0

command -v apt-get >/dev/null ||
    give_up "This system has no apt-get. Install their equivalents, then run make again."
as_root=()
if (($(id -u) != 0)); then
    command -v sudo >/dev/null ||
        give_up "There is no sudo. Install them as root with apt-get, then run make again."
    as_root=(sudo)
fi

echo "Installing missing packages with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
"${as_root[@]}" apt-get update -qq || echo "apt-get update failed; trying the present lists" >&2
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" ||
    give_up "apt-get could not install them; see its message above."

find_missing
((${#missing[@]} == 0)) ||
    give_up "They are installed, but unusable. Check CC, and that JAVA_HOME is JDK 17 or newer."
