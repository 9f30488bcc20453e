.PHONY: deps
deps:
	@sh cli/sys/deps.sh gcc libc6-dev pkg-config libpng-dev libyaml-dev libxxhash-dev libdeflate-dev \
	    libjansson-dev libjpeg-dev libwebp-dev libopenexr-dev \
	    $(if $(filter test,$(MAKECMDGOALS)),$(TEST_PACKAGES)) \
	    $(if $(filter bench,$(MAKECMDGOALS)),$(BENCH_PACKAGES)) $(PACKAGES)
