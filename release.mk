# make dist leaves an archive for each system in dist/, with checksums.txt, and publishes nothing.
# It uses goreleaser 2 from the PATH, or else installs it with micromamba.
GORELEASER ?= $(or $(shell command -v goreleaser),build/goreleaser/bin/goreleaser)

.PHONY: dist test-dist

dist: | $(GORELEASER)
	$(GORELEASER) release --snapshot --clean

test-dist: dist
	scripts/check_install.sh

build/goreleaser/bin/goreleaser:
	micromamba create -qy -p ./build/goreleaser -c conda-forge goreleaser=2.11.2
