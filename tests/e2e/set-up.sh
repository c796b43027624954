# shellcheck shell=bash
# How `make test` and `make demo` install what is missing, on made-up systems.

# Makes a PATH with the real tools that the script needs and looks for, a user of the given id,
# and a folder of Java libraries that lacks XZ.
make_system() {
    local tool jar
    mkdir bin libraries
    for tool in awk bash dirname env jq; do
        ln -s "$(command -v "$tool")" bin/
    done
    while read -r jar; do
        [[ $jar == xz.jar ]] || touch "libraries/$jar"
    done < <(awk -F, 'NR > 1 { print $4 }' "$ROOT/benchmarks/workloads.csv")
    mock gnuplot :
    mock id "echo $1"
}

# mock NAME BODY
mock() {
    printf '#!/bin/bash\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

mock_apt_get() {
    mock apt-get "echo \"apt-get \$*\"; [[ \$1 == update ]] || : >'$PWD/libraries/xz.jar'"
}

install_packages() {
    run env PATH="$PWD/bin" JAVA_LIBRARIES="$PWD/libraries" \
        "$ROOT/scripts/install-packages.sh" benchmarks
}

test_root_installs_only_what_is_missing_and_says_so_first() {
    make_system 0
    mock_apt_get
    install_packages
    assert_status 0
    assert_equal 'Installing missing packages with apt-get: libxz-java' "$(head -n 1 stdout)"
    assert_matches stdout '^apt-get install .*recommends libxz-java$'
    install_packages
    assert_status 0
    assert_equal '' "$(cat stdout)" 'output when nothing is missing'
}

test_other_users_go_through_sudo() {
    make_system 1000
    mock_apt_get
    install_packages
    assert_status 1
    assert_contains stderr 'There is no sudo'
    mock sudo 'echo "sudo $*"; "$@"'
    install_packages
    assert_status 0
    assert_matches stdout '^sudo .*apt-get install .* libxz-java$'
}

test_other_systems_get_a_list() {
    make_system 0
    install_packages
    assert_status 1
    assert_contains stderr 'Missing, by their Debian names: libxz-java'
}

test_a_failed_installation_stops_the_build() {
    make_system 0
    mock apt-get 'exit 100'
    install_packages
    assert_status 1
    assert_contains stderr 'apt-get could not install them'
}
