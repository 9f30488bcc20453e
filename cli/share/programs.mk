# Programs and libraries for machines that build nothing: make dist-linux, dist-windows and wasm.
FOREIGN := $(abspath $(BUILD)/foreign)
DIST_PACKAGES := dpkg-dev xz-utils
WINDOWS_PACKAGES := gcc-mingw-w64-x86-64 mandoc zip
WASM_PACKAGES := clang lld llvm wasi-libc libclang-rt-dev-wasm32
WINDOWS_CC ?= x86_64-w64-mingw32-gcc
WASM_CC ?= clang --target=wasm32-wasi
SUBMAKE = $(MAKE) --no-print-directory

# Debian has no static or Windows build of these two, so they are built from its sources.
$(FOREIGN)/sources/ready: cli/share/dist/sources.sh
	+@$(SUBMAKE) deps PACKAGES='$(DIST_PACKAGES)'
	$(Q)sh $< $(@D) jansson openexr && touch $@

# ---- Linux: one file that needs no library --------------------------------------------------------
STATIC := $(BUILD)/$(DIST)-linux-$(firstword $(subst -, ,$(MACHINE)))

$(FOREIGN)/linux/ready: cli/share/dist/static_libraries.sh $(FOREIGN)/sources/ready
	$(Q)sh $< $(FOREIGN)/sources $(@D) '$(CC)' '$(AR)' OpenEXRCore && touch $@

.PHONY: dist-linux
dist-linux: $(BUILD)/obj/cli/main.o $(ARCHIVES) $(FOREIGN)/linux/ready
	$(Q)rm -rf $(STATIC) && mkdir -p $(STATIC)/licences
	$(Q)$(LINK) -static -s -o $(STATIC)/surftool $(filter-out %/ready,$^) -L$(FOREIGN)/linux/lib \
	    $(CLI_LIBS) -lz $$(pkg-config --static --libs-only-l libwebp) -lm
	$(Q)for package in libc6-dev libpng-dev zlib1g-dev libyaml-dev libdeflate-dev libxxhash-dev \
	    libjansson-dev libjpeg-dev libwebp-dev libopenexr-dev; do \
	    cp /usr/share/doc/$$package/copyright $(STATIC)/licences/$${package%-dev}.txt || exit; done
	$(Q)$(TAR_UP) $(STATIC).tar.gz -C $(BUILD) $(notdir $(STATIC))
	@echo "$(STATIC).tar.gz"

# ---- Windows ---------------------------------------------------------------------------------------
WIN := $(FOREIGN)/windows
WINDOWS_DIST := $(BUILD)/$(DIST)-windows-x86_64
# gcc cannot align Windows' stack for AVX, so aligned moves are assembled as unaligned ones. MinGW's
# isfinite names a float conversion that it does not make.
WINDOWS_MAKE = $(SUBMAKE) BUILD=$(BUILD)/windows CC=$(WINDOWS_CC) AR=$(WINDOWS_CC:gcc=ar) \
    PKG_CONFIG=false LIB_FLAGS= CFLAGS='-O2 -Wa,-muse-unaligned-vector-move -Wno-float-conversion' \
    CPPFLAGS='-isystem $(WIN)/include -D__USE_MINGW_ANSI_STDIO=1 -DXXH_INLINE_ALL' \
    LDFLAGS='-s -static-libgcc -Wl,--stack,8388608,--no-insert-timestamp' \
    CLI_LIBS='$(addprefix $(WIN)/,lib/libjansson.a lib/libOpenEXRCore.a dlls/*.dll) -lshell32'

$(WIN)/ready: $(addprefix cli/share/dist/,windows_libraries.sh static_libraries.sh) \
    $(FOREIGN)/sources/ready
	+@$(SUBMAKE) deps PACKAGES='$(WINDOWS_PACKAGES)'
	$(Q)sh $< $(@D)
	$(Q)sh $(word 2,$^) $(FOREIGN)/sources $(@D) $(WINDOWS_CC) $(WINDOWS_CC:gcc=ar) jansson OpenEXRCore
	$(Q)touch $@

.PHONY: dist-windows
dist-windows: $(WIN)/ready man
	+@$(WINDOWS_MAKE) all
	$(Q)sh cli/share/dist/windows_zip.sh $(BUILD) $(WIN) $(WINDOWS_DIST)
	@echo "$(WINDOWS_DIST).zip"

# ---- WebAssembly: an archive for C programs, and a module for hosts --------------------------------
WASM := $(BUILD)/wasm
WASM_LDFLAGS := -Wl,-z,stack-size=8388608,--stack-first
WASM_MAKE = $(SUBMAKE) BUILD=$(WASM) CC='$(WASM_CC)' AR=llvm-ar PKG_CONFIG=false \
    LIB_FLAGS=-fvisibility=hidden CFLAGS='-O2 -msimd128' LDFLAGS='$(WASM_LDFLAGS)'

$(BUILD)/surftool.wasm: $(LIB_OBJECTS)
	@echo "link $@"
	$(Q)$(LINK) -mexec-model=reactor -s -Wl,--export-dynamic,--export=malloc,--export=free \
	    -Wl,--export-table,--growable-table -o $@ $^

.PHONY: wasm
wasm:
	+@$(SUBMAKE) deps PACKAGES='$(WASM_PACKAGES)'
	+@$(WASM_MAKE) $(WASM)/libsurftool.a $(WASM)/surftool.wasm
	@echo "$(WASM)/libsurftool.a and $(WASM)/surftool.wasm"
