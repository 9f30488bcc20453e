# make man: the manual's pages, in $(BUILD)/man. expand.c lists what a source may ask for.
MAN_PAGES := $(patsubst man/%.in,$(BUILD)/man/%,$(wildcard man/*.[0-9].in))

.PHONY: man
man: $(MAN_PAGES)

$(BUILD)/expand-page: $(BUILD)/obj/man/expand.o $(ARCHIVES)
	$(Q)$(LINK) -o $@ $^ $(CLI_LIBS)

$(BUILD)/man/%: man/%.in $(BUILD)/expand-page $(wildcard man/parts/*.in) \
    $(shell sed -n 's/^@INCLUDE \(.*\)@$$/\1/p' $(wildcard man/*.in man/parts/*.in))
	@mkdir -p $(@D)
	$(Q)$(BUILD)/expand-page $< > $@

# make gallery: the README's pictures. The showcase is baked with the values marked "final".
GALLERY := $(BUILD)/gallery
.PHONY: gallery
gallery: $(BUILD)/surftool
	$(Q)mkdir -p $(GALLERY)/recipes && ln -sfn $(CURDIR)/fixtures $(GALLERY)/
	$(Q)sed 's/: [^#]*# final: /: /' recipes/showcase.yaml > $(GALLERY)/recipes/showcase.yaml
	$(BUILD)/surftool build $(GALLERY)/recipes man/gallery -o $(GALLERY)/out -q \
	    --compression small --cache $(GALLERY)/cache
	cp $(GALLERY)/out/*.png man/gallery/
