# Rules for GNU Make. See surftool-build(7).
#
#     include surftool.mk
#     all: $(call surftool-bake,art/props.yaml,out/props)

SURFTOOL ?= surftool
SURFTOOL_FLAGS ?=

# $(call surftool-bake,RECIPE,FOLDER[,FLAGS]) makes the rule that bakes RECIPE into FOLDER, and
# expands to its target, the .fnv file.
surftool-bake = $(call surftool--declare,$(strip $1),$(call surftool--folder,$2),$3)

# $(call surftool-check,RECIPES[,FLAGS]) is a command for a test target.
surftool-check = $(SURFTOOL) check $1 $2

surftool--folder = $(patsubst %/,%,$(strip $1))
surftool--stem = $(basename $(notdir $1))
surftool--target = $2/$(call surftool--stem,$1).fnv
surftool--depfile = $2/.surftool/$(call surftool--stem,$1).d
surftool--declare = $(if $(surftool--known-$(surftool--target)),,$(eval $(surftool--rule)))$(surftool--target)

# Not empty if a file that the last bake listed has gone.
surftool--lost = $(shell sed -E '/\#(state|indices)$$/d; s/\#content$$//; s/^[0-9a-f]+  //' '$(surftool--target)' \
	2>/dev/null | while IFS= read -r name; do test -e '$2'/"$$name" || echo lost; done)

# The cache spares the jobs whose inputs are as they were, and --keep-unchanged spares their files.
# That can leave the target itself untouched, which Make would take for a step still to do.
define surftool--rule
surftool--known-$(surftool--target) := yes
surftool--goal := $$(.DEFAULT_GOAL)
$(surftool--target): $1 $(if $(surftool--lost),surftool--always)
	@mkdir -p '$2/.surftool'
	$$(SURFTOOL) build '$1' -q -o '$2' --keep-unchanged --prune --depfile-for make \
		--cache '$$(or $$(SURFTOOL_CACHE),$2/.surftool/cache)' \
		--depfile '$(surftool--depfile)' --depfile-target '$$@' $$(SURFTOOL_FLAGS) $3
	@touch '$$@'
-include $(surftool--depfile)
.DEFAULT_GOAL := $$(surftool--goal)
endef

surftool--goal := $(.DEFAULT_GOAL)
.PHONY: surftool--always
surftool--always:
.DEFAULT_GOAL := $(surftool--goal)
