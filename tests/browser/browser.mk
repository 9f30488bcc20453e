# The HTML report in a real browser. CHROMIUM names one that is not on PATH.
CHROMIUM ?= chromium
.PHONY: test-report
test-report: $(BUILD)/surftool
	@command -v '$(CHROMIUM)' >/dev/null || $(MAKE) --no-print-directory deps PACKAGES=chromium
	$(Q)sh tests/browser/report.sh $(abspath $(BUILD)/surftool) '$(CHROMIUM)'
