# shellcheck shell=bash
# Damaged and oversized input gets a message that names the entry, and a failure loses no file.

# shellcheck source=tests/e2e/jars.lib.sh
source "$ROOT/tests/e2e/jars.lib.sh"

# refused INPUT TEXT: within 1 GB, and with the earlier output intact.
refused() {
    echo old >out.jar
    assert_fails 1 "$2" prlimit --data=1000000000 inline-learn apply "$1" -o out.jar --threads 2
    assert_equal old "$(cat out.jar)"
}

# little WIDTH NUMBER
little() {
    local i
    for ((i = 0; i < $1; i++)); do
        printf '\\x%02x' $(($2 >> 8 * i & 255))
    done
}

# repeated_jar OUT COUNT FILE NAME: copies of the file, each with its number for the % in NAME.
repeated_jar() {
    local size i name fields directory='' offset=0 stored crc
    size=$(stat -c %s "$3")
    gzip -n <"$3" >entry.gz
    tail -c +11 entry.gz | head -c -8 >entry.deflated
    stored=$(stat -c %s entry.deflated)
    crc=$(tail -c 8 entry.gz | od -An -N4 -tu4 --endian=little)
    fields=$(little 4 20 && little 6 8 && little 4 "$crc" && little 4 "$stored" && little 4 "$size")
    for ((i = 0; i < $2; i++)); do
        name=${4/\%/$i}
        printf '%b' "PK\\x03\\x04$fields$(little 4 ${#name})$name"
        cat entry.deflated
        directory+="PK\\x01\\x02\\x14\\x00$fields$(little 8 ${#name} && little 6 0 && little 4 $offset)$name"
        offset=$((offset + 30 + ${#name} + stored))
    done >"$1"
    printf '%b' "$directory" >directory
    printf '%b' "${directory}PK\\x05\\x06$(little 4 0 && little 2 "$2" && little 2 "$2" &&
        little 4 "$(stat -c %s directory)" && little 6 $offset)" >>"$1"
}

# zeros_jar OUT COUNT MIB NAME
zeros_jar() {
    truncate -s "$3M" zeros
    repeated_jar "$1" "$2" zeros "$4"
}

test_truncated_jars_and_classes() {
    nested_folder in BOOT-INF
    pack in whole.jar
    head -c -30 whole.jar >cut.jar
    refused cut.jar 'cut.jar: not a jar, or cut short'
    truncate -s -9 in/BOOT-INF/classes/app/Start.class
    pack in class.jar
    refused class.jar 'class.jar: BOOT-INF/classes/app/Start.class: at offset'
    truncate -s -9 in/BOOT-INF/lib/library.jar
    pack in nested.jar
    refused nested.jar 'nested.jar: BOOT-INF/lib/library.jar: not a jar, or cut short'
    mkfifo in/pipe
    refused in 'cannot read in/pipe'
}

# Its last whole zip directory is then that of the library.
test_a_jar_that_is_cut_after_a_nested_jar() {
    nested_folder in BOOT-INF
    pack in whole.jar -n .jar
    echo '#!/bin/sh' | cat - whole.jar | head -c -30 >cut.jar
    refused cut.jar 'after the entry BOOT-INF/lib/library.jar'
    (cd in && jar --create --no-compress --file ../bare.jar BOOT-INF/lib/library.jar)
    truncate -s "$(grep -abo $'PK\x05\x06' bare.jar | awk -F: 'NR == 1 { print $1 + 22 }')" bare.jar
    refused bare.jar 'bare.jar: cut short at offset'
}

test_damaged_bytecode_costs_only_its_method() {
    plain_folder in
    # The imul of Sums.twice becomes an opcode that does not exist.
    LC_ALL=C sed -i 's/\x1a\x05\x68\xac/\x1a\x05\xf0\xac/' in/app/inner/Sums.class
    run inline-learn apply in -o out --policy all --rewrite-all --list-skipped --json
    assert_json stdout '.methods_skipped == 1 and .sites_inlined > 0'
    assert_contains stderr 'skipped app/inner/Sums.twice(I)I: '
}

test_a_cycle_of_superclasses() {
    take . app/inner/Sums.class
    mkdir -p in/cycle
    # In a class file, each name follows its length.
    LC_ALL=C sed 's|\x0eapp/inner/Sums|\x0bcycle/First|; s|\x10java/lang/Object|\x0bcycle/Other|' \
        app/inner/Sums.class >in/cycle/First.class
    LC_ALL=C sed 's|/First|/Spare|; s|/Other|/First|; s|/Spare|/Other|' \
        in/cycle/First.class >in/cycle/Other.class
    refused in 'in: cycle/First.class: its supertypes form a cycle'
}

test_archives_past_the_limits() {
    zeros_jar large.jar 1 17 A%.class
    refused large.jar 'A0.class: at offset 0: the class is larger than the limit of 16 MiB'
    zeros_jar total.jar 129 16 A%.class
    refused total.jar 'A128.class: at offset'
    assert_contains stderr 'the classes pass the limit of 2048 MiB'
    zeros_jar libraries.war 49 16 WEB-INF/lib/a%.jar
    refused libraries.war 'a48.jar: the compressed libraries pass the limit of 768 MiB'
    truncate -s 2049M huge.jar
    refused huge.jar 'huge.jar: larger than the limit of 2048 MiB'
    mkdir folder
    mv huge.jar folder
    refused folder 'folder/huge.jar: the folder passes the limit of 2048 MiB'
}

test_rubbish_within_the_limits_takes_little_memory() {
    zeros_jar rubbish.jar 100 16 A%.class
    refused rubbish.jar 'A0.class: at offset 0: not a class file'
    truncate -s 2000M sparse.jar
    refused sparse.jar 'sparse.jar: not a jar'
}

test_a_bad_class_after_many_good_ones_takes_little_memory() {
    {
        printf '\xca\xfe\xba\xbe\0\0\0\x34\0\5\1\0\1A\7\0\1\1\0\x10java/lang/Object\7\0\3'
        # No members, and an attribute of 15 MiB.
        printf '\0\x20\0\2\0\4\0\0\0\0\0\0\0\1\0\1\0\xf0\0\0'
        head -c 15M /dev/zero
    } >A.class
    repeated_jar in.jar 80 A.class A%.class
    cp in.jar cycle.jar
    head -c 40 A.class >Last.class
    zip -q in.jar Last.class
    refused in.jar 'in.jar: Last.class: at offset'
    LC_ALL=C sed 's|\x10java/lang/Object|\x01A|' -i A.class
    zip -q cycle.jar A.class
    refused cycle.jar 'cycle.jar: A.class: its supertypes form a cycle'
}

test_a_huge_manifest_takes_little_memory() {
    zeros_jar in.jar 1 255 META-INF/MANIFEST.MF
    assert_fails 1 'has no main class' prlimit --data=1000000000 inline-learn compare in.jar in.jar
}

has_temporary_file() {
    [[ -n $(find . -name '.inline-learn-*.tmp' -size +0) ]]
}

# Nothing reads the pipe, so the command waits there, after it has begun to write the jar.
test_a_kill_leaves_the_input_whole() {
    cp "$FIXTURES/calls.jar" app.jar
    mkfifo pipe
    inline-learn apply app.jar -o app.jar --policy all --mapping pipe &
    wait_until has_temporary_file
    kill -KILL $!
    run wait $!
    assert_status 137
    assert_same_file "$FIXTURES/calls.jar" app.jar
    inline-learn apply app.jar -o app.jar --policy all
    assert_same_run "$JAVA_HOME" "$FIXTURES/calls.jar" app.jar
}

# A limit on the size of files fails a write halfway, as a full disk does.
test_a_full_disk_changes_no_file() {
    local full=(prlimit --fsize=20000 inline-learn apply --policy all --rewrite-all)
    mkdir work
    take work/classes 'app/*'
    take library 'library/*'
    seq 20000 >library/numbers
    pack library work/library.jar
    cp -r work before
    assert_fails 1 'cannot write work/library.jar' "${full[@]}" work/library.jar -o work/library.jar
    assert_fails 1 'cannot write work/library.jar' "${full[@]}" work/classes work/library.jar -o work
    diff -r before work
    assert_fails 1 'No space left on device' inline-learn apply work/library.jar -o /dev/full

    inline-learn apply work/classes work/library.jar -o work --policy all
    ! cmp -s {before,work}/classes/app/Start.class || fail 'Start.class is unchanged'
    assert_runs -cp work/classes:work/library.jar app.Start
}
