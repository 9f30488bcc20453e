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
