# The farm script on a Slurm of one node, which the test starts and stops.
.PHONY: test-farm
test-farm: $(BUILD)/surftool
	@$(MAKE) --no-print-directory deps PACKAGES='slurmctld slurmd slurm-client munge iproute2'
	$(Q)sh tests/farm/slurm.sh $(abspath $(BUILD)/surftool)
