# For tests/cli/project/sweeps.c: the readers, and the program that fails each allocation in turn.
READERS := $(if $(WHOLE_PROJECT_TESTED),$(BUILD)/obj/tests/fuzz/readers.o \
    $(BUILD)/obj/tests/fuzz/planning.o)
TEST_LDFLAGS += $(READERS)
TEST_NEEDS += $(if $(WHOLE_PROJECT_TESTED),$(READERS) $(BUILD)/surftool-failing)
WRAPPED := main surf_arena_alloc surf_arena_copy surf_arena_printf

$(BUILD)/obj/tests/sweep/failing.o: CPPFLAGS += $(if $(SANITIZE),-DSANITIZED)
$(BUILD)/surftool-failing: $(BUILD)/obj/tests/sweep/failing.o $(BUILD)/obj/cli/main.o $(ARCHIVES)
	$(Q)$(LINK) $(WRAPPED:%=-Wl,--wrap=%) -o $@ $^ $(CLI_LIBS)

# A run under the sanitizers costs ten plain ones. FAIL_EVERY=1 tries every allocation there too.
FAIL_EVERY ?= $(if $(SANITIZE),11,1)
export FAIL_EVERY
