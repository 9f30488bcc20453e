# make test-portable: every shipped recipe gives one set of digests, whatever builds and runs it.
# Each compiler, optimisation level and CPU is in one build at least; FULL=1 adds the other pairings.
PORTABLE := $(BUILD)/portable
PORTABLE_PACKAGES := clang libclang-rt-dev gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
PORTABLE_BUILDS := aarch64-gcc-O3 gcc-O3-native clang-O3-native-tsan gcc-O0 \
    $(if $(FULL),clang-O3-native clang-O0 aarch64-clang-O3)

ARM64 := $(abspath $(PORTABLE)/arm64)
ARM64_LIB := $(ARM64)/usr/lib/aarch64-linux-gnu
# OpenEXRCore has no static build, so it and its zlib are loaded from there. Of the other libraries
# only the archives are unpacked.
ARM64_LINK := CPPFLAGS='-idirafter $(ARM64)/usr/include \
    -idirafter $(ARM64)/usr/include/aarch64-linux-gnu' CLI_LIBS='$(CLI_LIBS) -lz' \
    LDFLAGS='-L$(ARM64_LIB) -Wl,--disable-new-dtags,-rpath,$(ARM64_LIB):$(ARM64)/lib/aarch64-linux-gnu'
portable_gcc-O0 := CC=gcc CFLAGS=-O0
portable_clang-O0 := CC=clang CFLAGS=-O0
portable_gcc-O3-native := CC=gcc CFLAGS='-O3 -march=native'
portable_clang-O3-native := CC=clang CFLAGS='-O3 -march=native'
portable_clang-O3-native-tsan := CC=clang CFLAGS='-O3 -march=native -gline-tables-only -fsanitize=thread'
portable_aarch64-gcc-O3 := CC=aarch64-linux-gnu-gcc CFLAGS=-O3 $(ARM64_LINK)
portable_aarch64-clang-O3 := CC='clang --target=aarch64-linux-gnu' CFLAGS=-O3 $(ARM64_LINK)

# A run is KERNELS:THREADS. Slow builds make fewer.
portable_runs = $(or $(if $(FULL),,$(portable_runs_$(1))),wide:2 plain:3)
portable_runs_default := wide:1 wide:2 wide:3 wide:16 plain:1 plain:5
portable_runs_gcc-O0 := plain:2
portable_runs_aarch64-gcc-O3 := wide:3
portable_runs_clang-O3-native-tsan := wide:4

.PHONY: test-portable portable-all portable-deps portable-default $(PORTABLE_BUILDS:%=portable-%)
test-portable: portable-deps
	@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) portable-all

portable-deps:
	@$(MAKE) --no-print-directory deps PACKAGES='$(PORTABLE_PACKAGES)'

portable-all: $(PORTABLE_BUILDS:%=portable-%) portable-default
	@echo "$$(wc -l < $(PORTABLE)/digests) digests are the same in every build and run."

$(PORTABLE)/digests: $(BUILD)/surftool $(shell find recipes fixtures -type f 2>/dev/null)
	@mkdir -p $(@D)
	$(Q)SURFTOOL_CACHE= $(BUILD)/surftool build recipes -o $(PORTABLE)/baked > $@
	$(Q)test -s $@

$(ARM64)/ready: tests/portable/arm64-libraries.sh
	$(Q)sh $< $(ARM64) && touch $@

portable-default: $(PORTABLE)/digests
	@sh tests/portable/compare.sh $< default '$(portable_runs_default)' $(BUILD)/surftool

$(filter portable-aarch64%,$(PORTABLE_BUILDS:%=portable-%)): $(ARM64)/ready
$(PORTABLE_BUILDS:%=portable-%): portable-%: $(PORTABLE)/digests
	@$(MAKE) -s BUILD=$(PORTABLE)/$* KERNEL_CFLAGS= $(portable_$*) all > /dev/null
	@sh tests/portable/unfused.sh $(if $(filter aarch64%,$*),aarch64-linux-gnu-)objdump $(PORTABLE)/$*
	@sh tests/portable/compare.sh $(PORTABLE)/digests $* '$(call portable_runs,$*)' \
	    $(if $(filter aarch64%,$*),qemu-aarch64 -L /usr/aarch64-linux-gnu) $(PORTABLE)/$*/surftool
