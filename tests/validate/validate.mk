# `make validate` has Khronos' validator judge the models that the examples and the writer's tests
# make, or else those under the folders in MODELS. It needs nodejs and npm.
VALIDATOR := $(BUILD)/validator
VALIDATED := $(abspath $(BUILD)/validated)

$(VALIDATOR)/node_modules/gltf-validator:
	$(Q)npm install --silent --prefix $(VALIDATOR) gltf-validator@2.0.0-dev.3.10

.PHONY: validate
validate: $(BUILD)/surftool $(VALIDATOR)/node_modules/gltf-validator
ifndef MODELS
	$(Q)rm -rf $(VALIDATED) && $(BUILD)/surftool build -q recipes -o $(VALIDATED)
	$(Q)KEEP_MODELS=$(VALIDATED) $(MAKE) test ONLY=tests/cli/codec FILTER='gltf*/*'
endif
	$(Q)NODE_PATH=$(VALIDATOR)/node_modules node tests/validate/validate.js $(or $(MODELS),$(VALIDATED))
