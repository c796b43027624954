#!/bin/bash
# Packs an installation under WORK/root into a Debian package. DEB_MAINTAINER names its maintainer.
#
# usage: make-deb.sh WORK OUTPUT_FOLDER
set -euo pipefail
umask 022

output=$(realpath "$2")
cd "$1"
version=$(root/usr/bin/inline-learn --version | cut -d ' ' -f 2)
strip --remove-section=.comment root/usr/bin/inline-learn
gzip -9n root/usr/share/man/man1/inline-learn.1
mkdir -p debian root/DEBIAN
: >debian/control # dpkg-shlibdeps wants one to exist.
libraries=$(dpkg-shlibdeps -O root/usr/bin/inline-learn)

cat >root/DEBIAN/control <<END
Package: inline-learn
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEB_MAINTAINER:-inline-learn <root@localhost>}
Installed-Size: $(du -sk --apparent-size root/usr | cut -f 1)
Depends: ${libraries#shlibs:Depends=}, default-jre-headless (>= 2:1.11) | java11-runtime-headless
Recommends: default-jdk-headless | java11-sdk-headless, gnuplot-nox | gnuplot
Section: java
Priority: optional
Description: jar optimizer that learns from timed runs
 It times a Java program on its real workload, learns which calls are worth
 inlining, and confirms the gain on fresh runs. Builds then apply the result
 without running anything.
END
(cd root && find usr -type f | LC_ALL=C sort | xargs md5sum >DEBIAN/md5sums)
chmod -R u=rwX,go=rX root
dpkg-deb --root-owner-group --build root "$output"
