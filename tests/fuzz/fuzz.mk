# make fuzz [ONLY='bsp wad'] [FUZZ_SECONDS=300]: libFuzzer on each reader, under ASan and UBSan.
# What it learns stays in $(FUZZ)/corpus, and an input that shows a fault in $(FUZZ)/faults; the
# reader's program in $(FUZZ)/readers runs one again.
FUZZ := $(BUILD)/fuzz
FUZZ_SECONDS ?= 300
FUZZ_READERS := $(or $(ONLY),recipe plan fnv palette png picture gpu bsp wad textures texinfo pak obj gltf rewrite cache)

.PHONY: fuzz fuzzers
fuzzers: $(BUILD)/surftool
	@$(MAKE) --no-print-directory deps PACKAGES='clang libclang-rt-dev'
	@$(MAKE) --no-print-directory BUILD=$(FUZZ) SANITIZE=1 CC=clang \
	    CFLAGS='-O1 -gline-tables-only -fsanitize=fuzzer-no-link' $(FUZZ)/fuzzer
	$(Q)mkdir -p $(FUZZ)/readers $(FUZZ)/faults $(FUZZ_READERS:%=$(FUZZ)/corpus/%)
	$(Q)for name in $(FUZZ_READERS); do ln -sf ../fuzzer $(FUZZ)/readers/$$name; done
	$(Q)sh tests/fuzz/seed.sh $(BUILD)/surftool $(FUZZ)/seeds

fuzz: fuzzers
	$(Q)for name in $(FUZZ_READERS); do \
	    $(FUZZ)/readers/$$name -max_total_time=$(FUZZ_SECONDS) -timeout=10 -rss_limit_mb=2048 \
	        -max_len=32768 -use_value_profile=1 -artifact_prefix=$(FUZZ)/faults/$$name- \
	        $(FUZZ)/corpus/$$name $(FUZZ)/seeds/$$name > $(FUZZ)/$$name.log 2>&1 || \
	        { tail -n 60 $(FUZZ)/$$name.log; exit 1; }; \
	    echo "$$name: $$(tail -n 1 $(FUZZ)/$$name.log)"; \
	done

$(BUILD)/fuzzer: $(BUILD)/obj/tests/fuzz/target.o $(BUILD)/obj/tests/fuzz/readers.o \
    $(BUILD)/obj/tests/fuzz/planning.o $(ARCHIVES)
	$(Q)$(LINK) -fsanitize=fuzzer -o $@ $^ $(CLI_LIBS)
