# Tests of what is installed. Those in `make test` share one installation, in $(BUILD)/stage.
TEST_PACKAGES += g++ pkg-config cmake ninja-build mandoc zsh fish libxml2-utils \
    python3-jsonschema python3-yaml
WHOLE_PROJECT_TESTED := $(filter tests/cli tests/cli/ tests/cli/share% tests/cli/project%, \
    $(or $(ONLY),tests/cli))
TEST_NEEDS += $(if $(WHOLE_PROJECT_TESTED),stage)
STAGE := $(abspath $(BUILD)/stage)
test: export TEST_SANITIZERS = $(SANITIZERS)
test: export TEST_CC = $(CC)

.PHONY: stage test-packages test-bazel
stage: installable
	$(Q)rm -rf $(STAGE)
	$(Q)$(MAKE) -s install DESTDIR= PREFIX=$(STAGE) BINDIR=$(STAGE)/bin LIBDIR=$(STAGE)/lib \
	    INCLUDEDIR=$(STAGE)/include DATADIR=$(STAGE)/share MANDIR=$(STAGE)/share/man

# The tarball, the .deb and a clone each install elsewhere and bake there.
test-packages: dist
	@$(MAKE) --no-print-directory deps PACKAGES='cmake dpkg-dev git pkg-config'
	$(Q)sh tests/install/packages.sh $(abspath $(BUILD)/$(DIST).tar.gz)

# As root: the README's commands in a new Debian 12 and 13. The package suits the one it was made on.
.PHONY: test-fresh
test-fresh: dist deb
	@$(MAKE) --no-print-directory deps PACKAGES=debootstrap
	$(Q)for suite in $(or $(ONLY),bookworm trixie); do \
	    deb=$$(! grep -q "CODENAME=$$suite" /etc/os-release || echo $(BUILD)/surftool_$(VERSION)_*.deb); \
	    sh tests/install/fresh.sh $$suite $(abspath $(BUILD)/fresh) $(BUILD)/$(DIST).tar.gz \
	        $(STATIC)/surftool $$deb || exit; \
	done

# Needs Bazel 7, on PATH or as BAZEL=path, and not under /tmp, which its sandbox hides.
BAZEL ?= bazel
test-bazel: stage
	@$(MAKE) --no-print-directory deps PACKAGES=nginx-light
	$(Q)sh tests/install/bazel.sh $(STAGE) '$(BAZEL)'
