# make install, uninstall, dist and deb. PREFIX, DESTDIR and the folders below may be set.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man

SONAME := libsurftool.so.$(firstword $(subst ., ,$(VERSION)))
SHARED_LIBRARY := $(BUILD)/libsurftool.so.$(VERSION)
INSTALLABLE := $(BUILD)/surftool $(BUILD)/public/libsurftool.a $(SHARED_LIBRARY) man
INSTALL_SCRIPT = env BUILD='$(BUILD)' VERSION='$(VERSION)' SONAME='$(SONAME)' PREFIX='$(PREFIX)' \
    BINDIR='$(BINDIR)' LIBDIR='$(LIBDIR)' INCLUDEDIR='$(INCLUDEDIR)' DATADIR='$(DATADIR)' \
    MANDIR='$(MANDIR)' DESTDIR='$(DESTDIR)' sh cli/share/install.sh
DIST := surftool-$(VERSION)
DIST_FILES := cli lib recipes tests fixtures man Makefile \
    $(wildcard README.md .ci .clang-format .clang-tidy .gitignore)
OBJCOPY ?= objcopy

$(SHARED_LIBRARY): $(LIB_OBJECTS)
	@echo "link $@"
	$(Q)$(LINK) -shared -Wl,-soname,$(SONAME) -o $@ $^ -lm

# Joining the objects lets the private names become local, as they are in the shared library.
$(BUILD)/public/libsurftool.a: $(LIB_OBJECTS)
	@mkdir -p $(@D)
	$(Q)$(CC) -r -nostdlib -o $(@D)/surftool.o $^
	$(Q)$(OBJCOPY) --localize-hidden $(@D)/surftool.o
	$(Q)rm -f $@ && $(AR) qcs $@ $(@D)/surftool.o

.PHONY: installable install uninstall dist deb
installable: $(INSTALLABLE)

install: installable
	$(Q)$(INSTALL_SCRIPT) install

uninstall:
	$(Q)$(INSTALL_SCRIPT) uninstall

dist:
	@mkdir -p $(BUILD)
	$(Q)tar --create --gzip --file $(BUILD)/$(DIST).tar.gz --transform 's,^,$(DIST)/,S' \
	    --sort=name --owner=0 --group=0 --numeric-owner --mtime=@$${SOURCE_DATE_EPOCH:-1000000000} \
	    $(DIST_FILES)
	@echo "$(BUILD)/$(DIST).tar.gz"

deb: installable
	$(Q)rm -rf $(BUILD)/deb
	$(Q)$(MAKE) --no-print-directory install DESTDIR='$(abspath $(BUILD)/deb/root)' PREFIX=/usr \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH)
	$(Q)sh cli/share/deb.sh $(BUILD)/deb $(VERSION) $(BUILD)
