#!/bin/bash
# Compiles Java sources into a jar whose bytes depend only on its inputs and the JDK.
#
# usage: build-jar.sh OUT.jar [--main CLASS] [--release N] [--cp PATHS] [--merge LIBRARY.jar]
#                     [--processor PROCESSOR.jar] [--no-warnings] SOURCE...
#
# --merge, which may be repeated, compiles against a library and copies its contents in.
# JDK names the JDK to use.
set -euo pipefail

bin=${JDK:+$JDK/bin/}
output=$(realpath -m "$1")
shift
main='' release=17 class_path='' libraries=() warnings=() processor=''
while [[ ${1-} == --* ]]; do
    case $1 in
    --main) main=$2 && shift ;;
    --release) release=$2 && shift ;;
    --cp) class_path=$2 && shift ;;
    --merge) libraries+=("$2") && shift ;;
    --processor) processor=$2 && shift ;;
    --no-warnings) warnings=(-nowarn -Xlint:none -XDsuppressNotes) ;;
    *) echo "build-jar.sh: unknown option $1" >&2 && exit 2 ;;
    esac
    shift
done
if ! command -v "${bin}javac" >/dev/null; then
    echo "build-jar.sh: no javac; install a JDK, 17 or newer, or run 'make packages'" >&2
    exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/classes" "$(dirname "$output")"
: >"$work/manifest"

# The JDK's tools run for a moment only, so they are quickest without the optimizing compiler.
quick=(-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC)

for library in "${libraries[@]}"; do
    (cd "$work/classes" && "${bin}jar" "${quick[@]}" --extract --file "$library")
    # These describe the library as a jar of its own, which it no longer is.
    rm -f "$work"/classes/META-INF/{MANIFEST.MF,INDEX.LIST}
    find "$work/classes" -name module-info.class -delete
    if [[ -n $(find "$work/classes" -path '*/META-INF/versions/*' -type f) ]]; then
        echo 'Multi-Release: true' >"$work/manifest"
    fi
done

"${bin}javac" "${quick[@]}" -g -encoding UTF-8 --release "$release" -Xlint:-options \
    "${warnings[@]}" ${processor:+--processor-path "$processor:$work/classes"} \
    -cp "$work/classes${class_path:+:$class_path}" -d "$work/classes" "$@"

cd "$work/classes"
find . -type f -printf '"%P"\n' | LC_ALL=C sort >"$work/entries"
"${bin}jar" "${quick[@]}" --create --file "$work/out.jar" --date 2020-01-01T00:00:00Z \
    --manifest "$work/manifest" ${main:+--main-class "$main"} "@$work/entries"
mv "$work/out.jar" "$output"
