# Benchmarks. The peers that they run beside are no dependency of surftool itself.
BENCH_PACKAGES += astcenc libembree-dev libosmesa6-dev time
BENCH_DATA ?= ../shared/data
BENCHES := $(addprefix $(BUILD)/bench/,$(or $(ONLY), \
    $(filter-out bench,$(basename $(notdir $(wildcard tests/bench/*.c))))))

.PHONY: bench
bench: $(BUILD)/surftool $(BENCHES)
	$(Q)for bench in $(BENCHES); do echo "== $${bench##*/}"; SOURCE="$(CURDIR)" \
	    SURFTOOL_BUILD="$(abspath $(BUILD))" BENCH_DATA="$(abspath $(BENCH_DATA))" $$bench || exit; \
	done

$(BUILD)/bench/rays: PEER := -lembree3
$(BUILD)/bench/draw: PEER := -lOSMesa
# Plain kernels in tests/reference serve both tests and benchmarks.
.SECONDEXPANSION:
$(BUILD)/bench/%: $(BUILD)/obj/tests/bench/%.o $(BUILD)/obj/tests/bench/bench.o \
    $$(call objects,$$(call sources,tests/bench/$$* tests/reference)) $(ARCHIVES)
	@mkdir -p $(@D)
	$(Q)$(LINK) -o $@ $^ $(PEER) $(CLI_LIBS)
