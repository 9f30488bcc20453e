# make test-engines: renders our exports in Godot 4, three.js and Blender, with no GPU, and holds
# each against our own preview. ONLY=godot, three or blender narrows it. It is too heavy for CI.
# Godot is GODOT=path, or `godot` on PATH, or else is unpacked from Debian unstable (700 MB).
ENGINES := $(abspath $(BUILD)/engines)
ENGINE_NAMES = $(or $(ONLY),godot three blender)
ENGINE_PACKAGES_godot := xvfb xauth libgl1 libgl1-mesa-dri patchelf
ENGINE_PACKAGES_three = chromium $(if $(shell command -v npm),,npm)
ENGINE_PACKAGES_blender := blender
GODOT ?= $(or $(shell command -v godot),$(ENGINES)/godot4/godot)

.PHONY: test-engines
test-engines: stage
	@$(MAKE) --no-print-directory deps \
	    PACKAGES='python3-numpy python3-pil $(foreach name,$(ENGINE_NAMES),$(ENGINE_PACKAGES_$(name)))'
ifneq ($(filter godot,$(ENGINE_NAMES)),)
	$(Q)[ '$(GODOT)' != '$(ENGINES)/godot4/godot' ] || [ -x '$(GODOT)' ] || \
	    sh tests/engines/fetch-godot.sh $(ENGINES)/godot4
endif
ifneq ($(filter three,$(ENGINE_NAMES)),)
	$(Q)[ -d $(ENGINES)/node_modules/three ] || \
	    npm install --prefix $(ENGINES) --no-audit --no-fund three@0.188 playwright-core@1
endif
	$(Q)GODOT='$(GODOT)' /usr/bin/python3 -B tests/engines/run.py $(STAGE) $(ENGINES) $(ENGINE_NAMES)
