# shellcheck shell=bash
# ProGuard and Soot, at the versions that benchmarks/peers pins. Needs measure.lib.sh.

# shellcheck disable=SC2034 # Used by the measurements.
PEERS=${PEERS-proguard soot}
PEER_TIMEOUT=3600
readonly TIMED_OUT=124

# peer_class_path PEER: fetches it with Maven on first use.
peer_class_path() {
    local folder
    folder=$(realpath -m "$BUILD/peers/$1-$(digest <"benchmarks/peers/$1.xml")")
    if [[ ! -d $folder ]]; then
        mvn --batch-mode --quiet --file "benchmarks/peers/$1.xml" -DoutputDirectory="$folder.part" \
            org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies >&2
        mv "$folder.part" "$folder"
    fi
    echo "$folder/*"
}

# The classes whose dotted names appear anywhere in the jar, and so may be loaded by reflection.
named_classes() {
    comm -12 <(unzip -Z1 "$1" '*.class' | sed 's/\.class$//; s|/|.|g' | sort -u) \
        <(unzip -p "$1" | grep -aoE '(org|com)(\.[A-Za-z0-9_$]+)+' | sort -u)
}

# attempt OUT.jar JVM_ARGUMENT...: leaves its time in OUT.jar.seconds, in place of an earlier attempt's.
attempt() {
    local start=$EPOCHREALTIME status=0
    timeout --foreground "$PEER_TIMEOUT" "$JAVA" "${@:2}" || status=$?
    awk "BEGIN { print $EPOCHREALTIME - $start }" >"$1.seconds"
    return "$status"
}

# run_proguard MAIN_CLASS IN.jar OUT.jar [OPTION]
run_proguard() {
    {
        printf -- "-injars '%s'\n-outjars '%s'\n" "$(realpath "$2")" "$(realpath -m "$3")"
        echo '-libraryjars <java.home>/jmods(!**.jar;!module-info.class)'
        echo "-keep class $1 { public static void main(java.lang.String[]); }"
        named_classes "$2" |
            sed 's/.*/-keep class & { <init>(...); static void init(...); }/'
        cat benchmarks/peers/proguard.pro
        echo "${4-}"
    } >"$3.pro"
    attempt "$3" -cp "$(peer_class_path proguard)" proguard.ProGuard "@$3.pro"
}

# The peer `proguard_no_unique` leaves a method with one caller where it is, unless it is short.
run_proguard_no_unique() {
    run_proguard "$@" '-optimizations !method/inlining/unique'
}

# soot_classes MAIN_CLASS IN.jar OUT.jar OPTION...: writes the folder OUT.jar.classes.
# With jb.uce on, it spends most of its time searching the JDK's call graph for edges of dead statements.
soot_classes() {
    rm -rf "$3.classes"
    attempt "$3" -Xmx8g -Xss64m -cp "$(peer_class_path soot)" soot.Main \
        -prepend-classpath -process-dir "$2" -main-class "$1" -allow-phantom-refs -p jb.uce enabled:false \
        -whole-optimize -p wjop.smb enabled:true "${@:4}" -java-version 11 -output-dir "$3.classes"
}

# run_soot MAIN_CLASS IN.jar OUT.jar [OPTION...]: it writes classes only, so they replace those in a copy.
# Its inliner can crash on a method that the call graph did not reach, so a second try reaches all.
run_soot() {
    soot_classes "$@" || { (($? != TIMED_OUT)) && soot_classes "$@" -p cg all-reachable:true; } || return
    cp "$2" "$3"
    (cd "$3.classes" && zip -qr "../$(basename "$3")" .)
}

# The peer `soot_no_huge` stops growing a method at 1,500 statements, which take about five bytes each.
run_soot_no_huge() {
    run_soot "$@" -p wjop.si max-container-size:1500
}

# Changes with the peers' versions and options.
peers_digest() {
    cat benchmarks/peers.lib.sh benchmarks/peers/* | digest
}

# peer_folder PEER PROGRAM IN.jar: where its output is kept, since it takes minutes and does not depend
# on our binary.
peer_folder() {
    echo "${SCRATCH:-results/bench}/peers/$1-$2-$(describe_jvm | cat - "$3" benchmarks/peers.lib.sh benchmarks/peers/"${1%%_*}".* | digest)"
}

# peer_jar PEER PROGRAM IN.jar: prints the path of its output, which does not exist if it failed.
# AGAIN repeats a failure, which may have been the machine's.
peer_jar() {
    local folder jar
    folder=$(peer_folder "$@")
    jar=$folder/$2.jar
    if [[ ! -f $folder/finished || (-n ${AGAIN-} && ! -f $jar) ]]; then
        echo "Running $1 on $2; its log is $jar.log" >&2
        rm -rf "$folder"
        mkdir -p "$folder"
        peer_class_path "${1%%_*}" >/dev/null
        "run_$1" "$(about "$2" driver)" "$3" "$jar" >"$jar.log" 2>&1 || rm -f "$jar"
        touch "$folder/finished"
    fi
    echo "$jar"
}
