# Tools and scratch files go under build/, which git ignores.
PYTHON  ?= python3
VECTORS ?= $(if $(WORDEQ_DATA),$(WORDEQ_DATA)/vectors/en-30k.vec.gz)
VENV    := build/venv
TARGETS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

# By default all checkouts share one cache, whose findings keep the paths of the first. Once that
# checkout is gone, its nolint comments cannot be read, and the others fail.
export GOLANGCI_LINT_CACHE := $(CURDIR)/build/lint-cache

.PHONY: wordeq test test-python lint generate cross bench paper data

wordeq:
	CGO_ENABLED=0 go build -trimpath -o $@ ./cmd/wordeq

test:
	go test ./...

# The tests meet the package as pip installs it, with the program inside.
test-python: build/python
	PYTHONPATH=$(CURDIR)/$< OPENBLAS_NUM_THREADS=1 $(VENV)/bin/pytest -q

build/python: $(VENV)/installed FORCE
	rm -rf $@
	$(VENV)/bin/pip install -q --no-deps --no-build-isolation --target $@ .

# The two models of the recipes, for WORDEQ_MODELS.
build/models/fetched: $(VENV)/installed
	$(VENV)/bin/hf download --quiet openai-community/gpt2 config.json model.safetensors tokenizer.json vocab.json --local-dir $(@D)/gpt2
	$(VENV)/bin/hf download --quiet Xenova/all-MiniLM-L6-v2 tokenizer.json onnx/model.onnx --local-dir $(@D)/all-MiniLM-L6-v2
	touch $@

lint: $(VENV)/installed
	golangci-lint run ./...
	cd internal/simd/_gen && golangci-lint run ./...
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

generate:
	mkdir -p build/godefs
	go generate ./internal/simd ./kernels

cross:
	set -e; for target in $(TARGETS); do \
		CGO_ENABLED=0 GOOS=$${target%/*} GOARCH=$${target#*/} go build -o build/cross/$$target/ ./cmd/wordeq; \
	done

bench: wordeq $(VENV)/installed
	$(if $(VECTORS),,$(error name a text file of English vectors: make bench VECTORS=FILE))
	$(VENV)/bin/python bench/main.py ./wordeq $(VECTORS) $(if $(WORDEQ_DATA),--data $(WORDEQ_DATA)) $(BENCH)

# FOREST='--dimensions 52 --methods pca batch' spares most of the time, which skip-gram takes.
paper: wordeq $(VENV)/installed
	$(if $(WORDEQ_DATA),,$(error set WORDEQ_DATA to the folder that docs/evaluation.md describes))
	$(VENV)/bin/python scripts/methods.py ./wordeq $(VECTORS) $(WORDEQ_DATA) build/paper $(WORDEQ_DATA)/vectors/judge-glove-100d.vec.gz $(JUDGES)
	$(VENV)/bin/python scripts/paper.py ./wordeq $(VECTORS) $(WORDEQ_DATA) build/paper
	$(VENV)/bin/python bench/forest_tables.py ./wordeq $(firstword $(wildcard $(WORDEQ_DATA)/corpus/*.txt*)) $(WORDEQ_DATA) $(FOREST) > build/paper/forest.md

# Regenerates the embedded lexicon, lemmas and sample. It needs micromamba.
data: $(VENV)/installed
	$(VENV)/bin/pip install -q 'spacy==3.8.*' lemminflect==0.2.3
	micromamba create -qy -p ./build/spacy-sm --no-deps -c conda-forge spacy-model-en_core_web_sm=3.8.0
	micromamba create -qy -p ./build/spacy-lg --no-deps -c conda-forge spacy-model-en_core_web_lg=3.5.0
	$(VENV)/bin/python scripts/make_data.py \
		$$(find build/spacy-sm -type d -name en_core_web_sm-3.8.0) $$(find build/spacy-lg -type d -name en_core_web_lg-3.5.0)

include gpu/cuda.mk
include release.mk

$(VENV)/installed: bench/requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install -q -r $<
	touch $@
