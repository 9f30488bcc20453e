# What `init` writes, and the fixed parts of the HTML report and of the shell completions.
EMBEDDED := $(sort $(wildcard recipes/starter/*.yaml recipes/starter/*-inputs/* \
    cli/report/assets/*))
CLI_OBJECTS += $(BUILD)/obj/embedded.o

# The folders are prerequisites so that a removed file leaves the table too.
$(BUILD)/obj/embedded.o: cli/sys/embed.sh cli/sys/embedded.h $(EMBEDDED) \
    $(sort $(dir $(EMBEDDED))) | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	$(Q)sh cli/sys/embed.sh $(EMBEDDED) > $(@:.o=.c)
	$(Q)$(CC) $(INCLUDES) $(CFLAGS) -c -o $@ $(@:.o=.c)
