# make test-dds: Godot 4 loads a DDS of each format. It finds Godot as test-engines does.
.PHONY: test-dds
test-dds: $(BUILD)/surftool
	$(Q)[ -x '$(GODOT)' ] || { $(MAKE) --no-print-directory deps PACKAGES=patchelf && \
	    sh tests/engines/fetch-godot.sh $(ENGINES)/godot4; }
	$(Q)sh tests/engines/dds.sh $< '$(GODOT)' $(abspath $(BUILD)/dds)
