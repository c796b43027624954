# shellcheck shell=bash
# Installing, from a clone and from the package, and then working without the checkout.

# A copy of the checkout through git, which borrows the objects that are already compiled.
clone() {
    git init -q --bare origin.git
    git --git-dir origin.git --work-tree "$ROOT" add --all
    git --git-dir origin.git --work-tree "$ROOT" -c user.name=test -c user.email=test@localhost commit -qm test
    git clone -q "file://$PWD/origin.git" "$1"
    mkdir "$1/build"
    (cd "$BUILD" && cp -r probe ./*.list cli plots learner runner inliner callsite-attrs optimizer support "$OLDPWD/$1/build")
    find "$1/build" -type f -exec touch --date @"$EPOCHSECONDS.999" {} +
}

# works_for_a_user PROGRAM
works_for_a_user() {
    local home="$PWD/hôme of ü" as_user=()
    mkdir -p "$home"
    cp "$FIXTURES/calls.jar" "$home/my äpp.jar"
    if (($(id -u) == 0)); then
        chown -R nobody "$home"
        as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)
    fi
    as_user+=(env -i --chdir "$home" PATH="$JAVA_HOME/bin:/usr/bin" LANG=C.UTF-8 TMPDIR="$home")
    "${as_user[@]}" "$1" train 'my äpp.jar' --trials 1 --timing wall --repeats 1 --confirm-runs 2 --json >trained.json
    assert_json trained.json '.trials == 1 and .trials_failed == 0'
    assert_matches "$home/results/my äpp/profile.csv" '^site,'
    "${as_user[@]}" "$1" apply 'my äpp.jar' --from 'results/my äpp' -o 'fäst one.jar'
    assert_same_file "$home/results/my äpp/optimized.jar" "$home/fäst one.jar"
}

test_from_a_clone_and_from_the_package() {
    # The runner's folders are closed to other users.
    place=$(mktemp -d)
    trap 'rm -rf "$place"' EXIT
    chmod 755 "$place"
    cd "$place" || return
    unset MAKEFLAGS
    clone 'the clône'
    export -n BUILD
    make -sC 'the clône' install PREFIX="$place/pré fix"
    make -sC 'the clône' install DESTDIR="$place/stage" PREFIX=/opt/it
    assert_same_file 'pré fix/bin/inline-learn' stage/opt/it/bin/inline-learn
    make -sC 'the clône' uninstall DESTDIR="$place/stage" PREFIX=/opt/it
    assert_equal '' "$(find stage -type f)" 'what uninstall left'
    make -sC 'the clône' deb
    mv 'the clône'/build/inline-learn_*.deb package.deb
    rm -rf 'the clône' origin.git

    groff -man -ww -Tascii -P-cbou 'pré fix/share/man/man1/inline-learn.1' >manual 2>complaints
    assert_same_file /dev/null complaints
    assert_contains manual '--relocate FROM=TO'
    assert_contains manual "'took (\d+) ms'"

    dpkg-deb --field package.deb Depends >depends
    dpkg-deb --extract package.deb unpacked
    local library
    for library in $(objdump -p unpacked/usr/bin/inline-learn | awk '$1 == "NEEDED" { print $2 }'); do
        assert_contains depends "$(dpkg --search "*-linux-*/$library" | sed -n '1s/:.*//p')"
    done
    assert_contains depends 'java11-runtime-headless'
    assert_same_file "$ROOT/packaging/completion.sh" unpacked/usr/share/bash-completion/completions/inline-learn
    assert_equal "$(inline-learn --version)" "$(unpacked/usr/bin/inline-learn --version)" "the package's program"
    works_for_a_user "$place/pré fix/bin/inline-learn"
}
