# Bakes two recipes with Make. `make` bakes what is out of date, and `make check` compares with the
# goldens that `make accept` records.

include $(shell pkg-config --variable=sharedir surftool)/make/surftool.mk

RECIPES := props.yaml puddle.yaml

.PHONY: all check accept
all: $(foreach recipe,$(RECIPES),$(call surftool-bake,$(recipe),out))

check:
	$(call surftool-check,$(RECIPES),--report out/report)

accept:
	$(call surftool-check,$(RECIPES),--update)
