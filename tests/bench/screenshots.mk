# The peer of `diff`, from npm. Without npm its rows are left out.
ODIFF_FOLDER := $(BUILD)/odiff
$(BUILD)/bench/screenshots: | $(ODIFF_FOLDER)
$(ODIFF_FOLDER):
	$(Q)npm install --silent --no-save --ignore-scripts --prefix $@ odiff-bin@4.5.0 || rm -rf $@
