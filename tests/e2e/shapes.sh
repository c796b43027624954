# shellcheck shell=bash
# Methods of extreme shapes are optimized on a small stack, and still verify.

# shellcheck source=tests/e2e/optimizer.lib.sh
source "$ROOT/tests/e2e/optimizer.lib.sh"

keeps_off_the_stack() {
    java -cp "$BUILD/tools/bench-tools.jar:${JAVA_LIBRARIES:-/usr/share/java}/asm.jar" Shapes "$1" 100 1 in.jar
    # With one thread, all the work is on the stack that ulimit sets.
    run bash -c 'ulimit -s 256 && exec "$@"' - inline-learn apply in.jar -o out.jar --policy all \
        --rewrite-all --whole-program --threads 1 --json
    assert_status 0
    assert_json stdout '.methods_changed > 0'
    assert_equal 2 "$(java -jar "$BUILD/tools/link-check.jar" out.jar | grep -c ' linked$')" 'classes that link'
}

for_each keeps_off_the_stack arithmetic branches calls chain fields handlers loops nested-loops objects \
    switch virtual-calls
