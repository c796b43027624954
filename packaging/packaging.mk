# Installing, and the Debian package. Included by the Makefile.

EXAMPLE_FILES = $(wildcard examples/*/*.gradle examples/*/pom.xml) \
	$(call files,examples/*/src examples/*/training,*)

.PHONY: install uninstall deb

$(BUILD)/inline-learn.1: $(BUILD)/inline-learn
	$< --man >$@

# From the environment, so that the shell takes any character in them as it is.
install uninstall: export INSTALL_ROOT = $(DESTDIR)$(PREFIX)

install: $(BUILD)/inline-learn $(BUILD)/inline-learn.1 ## install the program and its manual in DESTDIR/PREFIX
	install -D -m 755 $(BUILD)/inline-learn "$$INSTALL_ROOT/bin/inline-learn"
	install -D -m 644 $(BUILD)/inline-learn.1 "$$INSTALL_ROOT/share/man/man1/inline-learn.1"
	install -D -m 644 packaging/completion.sh "$$INSTALL_ROOT/share/bash-completion/completions/inline-learn"
	install -D -m 644 -t "$$INSTALL_ROOT/share/doc/inline-learn" README.md
	install -D -m 644 -t "$$INSTALL_ROOT/share/doc/inline-learn/docs" docs/*.md
	for file in $(EXAMPLE_FILES); do install -D -m 644 $$file "$$INSTALL_ROOT/share/doc/inline-learn/$$file"; done

uninstall: ## remove what `make install` put there
	rm -f "$$INSTALL_ROOT/bin/inline-learn" "$$INSTALL_ROOT/share/man/man1/inline-learn.1" \
		"$$INSTALL_ROOT/share/bash-completion/completions/inline-learn"
	rm -rf "$$INSTALL_ROOT/share/doc/inline-learn"

deb: ## install what is missing, and build a Debian package in build/
	@scripts/install-packages.sh build deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) --silent $(PARALLEL) install DESTDIR=$(BUILD)/deb/root PREFIX=/usr
	@packaging/make-deb.sh $(BUILD)/deb $(BUILD)
