# Tests, fixtures and lint.
TEST_PACKAGES += libcriterion-dev ninja-build
TEST_SOURCES := $(call sources,$(or $(ONLY),tests/lib tests/cli))
TEST_OBJECTS := $(call objects,$(sort $(TEST_SOURCES) $(call sources,tests/support tests/reference)))
# Criterion passes a test that leaks unless the sanitizer aborts.
TEST_ENV = SOURCE="$(CURDIR)" SURFTOOL_BUILD="$(abspath $(BUILD))" \
    ASAN_OPTIONS=abort_on_error=1:allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1

# Optimising the tests themselves costs more time than it saves.
$(BUILD)/obj/tests/lib/%.o $(BUILD)/obj/tests/cli/%.o: override CFLAGS += -O0

.PHONY: test goldens fixtures format format-check tidy lint
.SECONDEXPANSION:
test: $(BUILD)/surftool $(TEST_OBJECTS) $$(TEST_NEEDS)
	$(Q)$(LINK) $(TEST_LDFLAGS) -o $(BUILD)/tests $(TEST_OBJECTS) $(ARCHIVES) -lcriterion $(CLI_LIBS)
	$(Q)$(TEST_ENV) $(BUILD)/tests --timeout 300 $(if $(FILTER),--filter '$(FILTER)')

goldens: $(BUILD)/surftool
	$(BUILD)/surftool check recipes --golden fixtures/golden --update --digests-only

GENERATORS := $(patsubst tests/generate/%.c,$(BUILD)/generate/%, \
    $(wildcard tests/generate/$(or $(ONLY),*).c))
fixtures: $(GENERATORS)
	$(Q)for generator in $^; do $$generator fixtures || exit; done

# A generator or benchmark NAME.c may keep further sources in a folder NAME/ beside it.
$(BUILD)/generate/%: $(BUILD)/obj/tests/generate/%.o \
    $$(call objects,$$(call sources,tests/generate/$$*)) $(ARCHIVES)
	@mkdir -p $(@D)
	$(Q)$(LINK) -o $@ $^ $(CLI_LIBS)

ALL_CODE := $(sort $(shell find lib cli man tests -name '*.[ch]'))
format:
	$(Q)clang-format -i $(ALL_CODE)
format-check:
	$(Q)clang-format --dry-run --Werror $(ALL_CODE)

# Windows' own files need its headers, so `make test-windows` tidies those.
TIDY_TARGETS := $(addprefix tidy/,$(filter-out cli/sys/windows/%, \
    $(call sources,$(or $(ONLY),lib cli man tests))))
.PHONY: $(TIDY_TARGETS)
tidy: $(TIDY_TARGETS)
$(TIDY_TARGETS): tidy/%:
	$(Q)said=$$(clang-tidy --quiet $* -- $(INCLUDES) $(POSIX) $(WARNINGS) -Wshadow -Werror -std=c11 \
	    $(if $(filter %_kernel.c,$*),$(WIDE)) 2>&1) || { echo "$$said"; exit 1; }
lint: format-check tidy
