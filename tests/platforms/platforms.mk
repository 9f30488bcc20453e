# make test-windows, test-wasm and test-macos: the other systems, as far as Linux can try them.
.PHONY: test-windows test-wasm test-macos

# Black-box cases, where they are at hand. Those left out limit the address space or the size of
# files, which Wine itself does not survive, or use a name that Windows forbids.
ACCEPT ?= ../shared/accept
WINDOWS_CASES ?= files build models guards batches $(addprefix --skip=, \
    files.damaged_pictures_are_refused files.an_oversize_picture_is_refused_before_allocating \
    files.recipe_mistakes_are_named files.runaway_recipes_are_refused \
    files.a_failed_write_keeps_the_old_output build.jobs_run_in_dependency_order build.init_recipes_run \
    batches.presets_and_vars_are_shared batches.one_change_can_be_accepted_alone \
    batches.folders_of_screenshots)

# From the zip, so that it is known to hold all that the program needs. It leaves a script,
# $(BUILD)/wine/surftool, that runs the Windows program as if it were this system's.
test-windows: dist-windows $(BUILD)/portable/digests
	+@$(SUBMAKE) deps PACKAGES='wine wine64 unzip'
	$(Q)sh tests/platforms/windows.sh $(WINDOWS_DIST).zip $(BUILD)/portable/digests $(abspath $(BUILD)/wine) \
	    $(if $(wildcard $(ACCEPT)),$(ACCEPT) $(BUILD)/wine/surftool $(WINDOWS_CASES))

.PHONY: tidy-windows
tidy-windows:
	+@$(SUBMAKE) deps PACKAGES='$(WINDOWS_PACKAGES) clang-tidy'
	$(Q)clang-tidy --quiet --checks=-performance-no-int-to-ptr lib/base/thread.c cli/sys/windows/*.c -- \
	    --target=x86_64-w64-mingw32 $(INCLUDES) $(WARNINGS) -Wshadow -Werror -std=c11

$(BUILD)/operations: $(BUILD)/obj/tests/platforms/operations.o $(BUILD)/libsurftool.a
	$(Q)$(LINK) -o $@ $^ -lm

test-wasm: wasm $(BUILD)/operations
	+@$(WASM_MAKE) $(WASM)/operations
	$(Q)command -v node >/dev/null || $(SUBMAKE) deps PACKAGES=nodejs
	$(Q)$(BUILD)/operations > $(WASM)/native.fnv
	$(Q)node --no-warnings --experimental-wasi-unstable-preview1 tests/platforms/wasm.mjs $(WASM)

# Zig carries macOS's headers. The libraries' headers are this machine's, so nothing is linked.
ZIG := $(FOREIGN)/zig/bin/zig
MACOS_HEADERS := $(addprefix /usr/include/,libpng16/*.h yaml.h libdeflate.h xxhash.h jansson*.h \
    jpeglib.h jmorecfg.h jerror.h $(MACHINE)/jconfig.h webp OpenEXR)
$(ZIG):
	$(Q)rm -rf $(FOREIGN)/zig && micromamba create -y -q -p $(FOREIGN)/zig -c conda-forge zig

test-macos: $(ZIG)
	$(Q)mkdir -p $(FOREIGN)/macos && cp -R $(MACOS_HEADERS) $(FOREIGN)/macos
	+@$(SUBMAKE) BUILD=$(BUILD)/macos CC='$(ZIG) cc -target aarch64-macos' AR='$(ZIG) ar' \
	    MACHINE=aarch64-macos PKG_CONFIG=false CPPFLAGS='-isystem $(FOREIGN)/macos' KERNEL_CFLAGS= \
	    CFLAGS='-O0 -g0 -fno-sanitize=undefined -Wno-enum-float-conversion' \
	    $(addprefix $(BUILD)/macos/,libsurftool.a libcli.a obj/cli/main.o)
	@echo "lib and cli compile for aarch64-macos."
