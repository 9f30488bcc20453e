# make [deps] [demo|test|bench|install]. The README lists the targets.
# BUILD=dir builds elsewhere, SANITIZE=1 adds ASan and UBSan, WERROR=1 makes warnings errors,
# and ONLY=... narrows test, bench and tidy.
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules

BUILD ?= build$(if $(SANITIZE),/sanitize)
CFLAGS ?= $(if $(SANITIZE),-O1 -g1,-O2)
# Kernels are written for the vectoriser. Set this to nothing to build them with CFLAGS alone.
KERNEL_CFLAGS ?= $(if $(SANITIZE),,-O3)
VERSION := $(shell sed -n 's/^\#define SURF_VERSION "\(.*\)"/\1/p' lib/include/surftool.h)
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
WINDOWS := $(findstring mingw,$(MACHINE))
MACOS := $(findstring darwin,$(MACHINE))$(findstring macos,$(MACHINE))
THREADS := $(if $(WINDOWS)$(findstring wasm,$(MACHINE)),,-pthread)
Q := $(if $(V),,@)

WARNINGS := -Wall -Wextra -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla
SANITIZERS := $(if $(SANITIZE),-fsanitize=address$(shell echo ,)undefined \
    -fsanitize=float-cast-overflow -fno-sanitize-recover=all)
INCLUDES := -Ilib/include -iquote lib -iquote cli -iquote tests
# These come after CFLAGS because the pixels depend on them. Two faults of gcc 12's vectoriser are
# kept out: it fuses multiplies and adds in spite of -ffp-contract=off, and in straight-line code it
# drops the rounding from a pair of (double)(float) casts.
EXACT := -std=c11 -ffp-contract=off -fno-fast-math -fno-math-errno -fno-tree-slp-vectorize \
    $(if $(filter x86_64%,$(MACHINE)),-mno-fma -mno-fma4 -mno-avx512f)
WIDE := -DSURF_WIDE $(if $(filter x86_64%,$(MACHINE)),-mavx2)
POSIX = -D_GNU_SOURCE $(LIBRARY_CFLAGS) $(WITHOUT:%=-DWITHOUT_%)
COMPILE = $(CC) $(INCLUDES) $(CPPFLAGS) $(WARNINGS) $(if $(WERROR),-Werror) $(CFLAGS) $(EXACT) \
    $(SANITIZERS) $(THREADS) -MMD -MP
LINK = $(CC) $(CFLAGS) $(SANITIZERS) $(LDFLAGS) $(THREADS)
LIB_FLAGS := -fPIC -fvisibility=hidden
# WITHOUT='jpeg webp exr' leaves out those readers, and the libraries that they need.
READER_LIBS_jpeg := -ljpeg
READER_LIBS_webp := -lwebp
READER_LIBS_exr := -lOpenEXRCore
READER_LIBS := $(foreach kind,$(filter-out $(WITHOUT),jpeg webp exr),$(READER_LIBS_$(kind)))
CLI_LIBS ?= $(LIBRARY_FOLDERS) -lpng -lyaml -ldeflate -lxxhash -ljansson $(READER_LIBS) -lm
# pkg-config says where the libraries are, if that is not where the compiler looks. Its own lists of
# libraries would link all of OpenEXR, which is C++.
PKG_CONFIG ?= pkg-config
folders_of = $(sort $(shell for module in libpng yaml-0.1 libdeflate libxxhash jansson libjpeg libwebp \
    OpenEXR; do $(PKG_CONFIG) $(1) $$module; done 2>/dev/null))
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(call folders_of,--cflags-only-I))
LIBRARY_FOLDERS := $(call folders_of,--libs-only-L)

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1)) \
    $(patsubst %.c,$(BUILD)/obj/%.wide.o,$(filter %_kernel.c,$(1)))
LIB_SOURCES := $(call sources,lib)
CLI_SOURCES := $(filter-out cli/main.c cli/share/% cli/sys/$(if $(WINDOWS),posix,windows)/% \
    $(WITHOUT:%=cli/codec/picture/%_read.c), \
    $(call sources,cli))
LIB_OBJECTS := $(call objects,$(LIB_SOURCES))
CLI_OBJECTS := $(call objects,$(CLI_SOURCES)) $(BUILD)/obj/build_id.o
ARCHIVES := $(BUILD)/libcli.a $(BUILD)/libsurftool.a

# Fragments may add to CLI_OBJECTS, and to TEST_NEEDS what the tests want built.
include $(wildcard man/*.mk cli/*/*.mk tests/*/*.mk)

.PHONY: all demo clean
all: $(BUILD)/surftool

demo: $(BUILD)/surftool
	$(BUILD)/surftool build recipes -o $(BUILD)/demo -q
	@echo "The examples are baked in $(BUILD)/demo."

clean:
	rm -rf $(BUILD)

$(BUILD)/surftool: $(BUILD)/obj/cli/main.o $(ARCHIVES)
	@echo "link $@"
	$(Q)$(LINK) -o $@ $^ $(CLI_LIBS)

$(BUILD)/libsurftool.a: $(LIB_OBJECTS)
$(BUILD)/libcli.a: $(CLI_OBJECTS)
$(ARCHIVES):
	$(Q)rm -f $@ && $(AR) qcs $@ $^

# With `make deps ...` nothing is compiled until the packages are there, even under -j.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))
define compile
@echo "cc $<"
@mkdir -p $(@D)
$(Q)$(COMPILE) $(if $(filter lib/%,$<),$(LIB_FLAGS),$(POSIX)) $(1) -c -o $@ $<
endef

$(BUILD)/obj/%_kernel.wide.o: %_kernel.c Makefile | $(AFTER_DEPS)
	$(call compile,$(KERNEL_CFLAGS) $(WIDE))
$(BUILD)/obj/%_kernel.o: %_kernel.c Makefile | $(AFTER_DEPS)
	$(call compile,$(KERNEL_CFLAGS))
$(BUILD)/obj/%.o: %.c Makefile | $(AFTER_DEPS)
	$(call compile)

# Names the source that a binary was built from, so that another build's cache entries are misses.
PRODUCT_FILES := $(sort $(shell find lib cli -name '*.[ch]'))
$(BUILD)/obj/build_id.o: $(PRODUCT_FILES) | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(Q)echo "const char job_build_id[] = \"$(VERSION) $$(cat $(PRODUCT_FILES) | cksum)\";" | \
	    $(CC) $(CFLAGS) -x c -c -o $@ -

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
