# make dist leaves an archive and a wheel for each system in dist/, with checksums.txt, and
# publishes nothing. Each holds NOTICES.txt, the licences of all that the program links.
# make wheels TARGETS=linux/amd64 builds just that wheel.
# It uses goreleaser 2 from the PATH, or else installs it with micromamba.
GORELEASER ?= $(or $(shell command -v goreleaser),build/goreleaser/bin/goreleaser)

.PHONY: dist wheels test-dist

dist: | $(GORELEASER)
	$(GORELEASER) release --snapshot --clean
	$(MAKE) wheels
	cd dist && shasum -a 256 *.whl >> checksums.txt

wheels:
	rm -f dist/*.whl
	set -e; for target in $(TARGETS); do \
		GOFLAGS=-trimpath GOOS=$${target%/*} GOARCH=$${target#*/} $(PYTHON) -m pip wheel -q --no-deps -w dist .; \
	done

test-dist: dist
	scripts/check_install.sh
	PYTHON=$(PYTHON) scripts/check_wheel.sh

build/goreleaser/bin/goreleaser:
	micromamba create -qy -p ./build/goreleaser -c conda-forge goreleaser=2.11.2
