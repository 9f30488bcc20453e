# make install, uninstall, dist and deb. PREFIX, DESTDIR and the folders below may be set.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
# A CMake project with no language, as one that only bakes is, does not look in lib/ARCH or lib64.
CMAKEDIR ?= $(PREFIX)/lib/cmake/surftool

MAJOR := $(firstword $(subst ., ,$(VERSION)))
shared_name = libsurftool$(if $(MACOS),$(1).dylib,.so$(1))
SONAME := $(call shared_name,.$(MAJOR))
SHARED_LIBRARY := $(BUILD)/$(call shared_name,.$(VERSION))
ifdef MACOS
SHARED_FLAGS := -dynamiclib -install_name $(LIBDIR)/$(SONAME) -current_version $(VERSION) \
    -compatibility_version $(MAJOR)
else
SHARED_FLAGS := -shared -Wl,-soname,$(SONAME)
endif
INSTALLABLE := $(BUILD)/surftool $(BUILD)/public/libsurftool.a $(SHARED_LIBRARY) man
INSTALL_SCRIPT = env BUILD='$(BUILD)' VERSION='$(VERSION)' SONAME='$(SONAME)' PREFIX='$(PREFIX)' \
    SHARED='$(notdir $(SHARED_LIBRARY))' LINK_NAME='$(call shared_name)' \
    BINDIR='$(BINDIR)' LIBDIR='$(LIBDIR)' INCLUDEDIR='$(INCLUDEDIR)' DATADIR='$(DATADIR)' \
    MANDIR='$(MANDIR)' CMAKEDIR='$(CMAKEDIR)' DESTDIR='$(DESTDIR)' sh cli/share/install.sh
DIST := surftool-$(VERSION)
DIST_FILES := cli lib recipes tests fixtures man Makefile \
    $(wildcard README.md .ci .clang-format .clang-tidy .gitignore)
OBJCOPY ?= objcopy

$(SHARED_LIBRARY): $(LIB_OBJECTS)
	@echo "link $@"
	$(Q)$(LINK) $(SHARED_FLAGS) -o $@ $^ -lm

# Joining the objects lets the private names become local, as they are in the shared library.
# Apple's linker does that by itself.
$(BUILD)/public/libsurftool.a: $(LIB_OBJECTS)
	@mkdir -p $(@D)
	$(Q)$(CC) -r -nostdlib -o $(@D)/surftool.o $^
	$(Q)$(if $(MACOS),:,$(OBJCOPY) --localize-hidden $(@D)/surftool.o)
	$(Q)rm -f $@ && $(AR) qcs $@ $(@D)/surftool.o

.PHONY: installable install uninstall dist dist-source deb
installable: $(INSTALLABLE)

install: installable
	$(Q)$(INSTALL_SCRIPT) install

uninstall:
	$(Q)$(INSTALL_SCRIPT) uninstall

TAR_UP = tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner \
    --mtime=@$${SOURCE_DATE_EPOCH:-1000000000} --file

dist: dist-source dist-linux

dist-source:
	@mkdir -p $(BUILD)
	$(Q)$(TAR_UP) $(BUILD)/$(DIST).tar.gz --transform 's,^,$(DIST)/,S' $(DIST_FILES)
	@echo "$(BUILD)/$(DIST).tar.gz"

deb: installable
	$(Q)rm -rf $(BUILD)/deb
	$(Q)$(MAKE) --no-print-directory install DESTDIR='$(abspath $(BUILD)/deb/root)' PREFIX=/usr \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH)
	$(Q)sh cli/share/deb.sh $(BUILD)/deb $(VERSION) $(BUILD)
