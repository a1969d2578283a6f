# The CUDA build, its tests and its bundle. The toolkit is CUDA_HOME, or the one whose nvcc is on
# the PATH, or the one in /usr/local/cuda. Failing those, micromamba installs one under build/.
CUDA_RELEASE ?= 13.0
OWN_TOOLKIT  := $(CURDIR)/build/cuda-$(CUDA_RELEASE)
CUDA_HOME    ?= $(firstword $(patsubst %/bin/nvcc,%,$(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc)) $(OWN_TOOLKIT))
NVCC         := $(CUDA_HOME)/bin/nvcc

# These are read only once the toolkit is there.
CUDA_TARGET = $(firstword $(shell ls -d $(CUDA_HOME)/targets/*-linux 2>/dev/null) $(CUDA_HOME))
CUDA_FOUND  = $(shell $(NVCC) --version | sed -n 's/.*release \([0-9.]*\).*/\1/p')
CUDA_MAJOR  = $(basename $(CUDA_FOUND))
CUDA_ARCHS ?= $(filter 75 80 86 89 90 100 120,$(subst sm_,,$(shell $(NVCC) --list-gpu-code)))
CUDA_ENV    = CGO_ENABLED=1 CGO_CFLAGS="-O2 -w -I$(CURDIR)/gpu/include -I$(CUDA_TARGET)/include" \
              CGO_LDFLAGS="-L$(CUDA_TARGET)/lib/stubs -L$(CUDA_TARGET)/lib64/stubs"

KERNELS := $(wildcard kernels/*.cu kernels/*.cuh) kernels/layout.h
IMAGE   := kernels/module.fatbin
DRIVER  := $(CURDIR)/build/driver
BUNDLE  := build/gpu-bundle

.PHONY: cuda cuda-env test-cuda test-cuda-emulated test-cuda-oldest lint-cuda gpu-bundle rehearse-gpu-bundle FORCE

cuda: $(IMAGE)
	$(CUDA_ENV) go build -trimpath -tags cuda -o wordeq ./cmd/wordeq

# For your own program: eval "$(make -s cuda-env)", then go build -tags cuda.
cuda-env: $(IMAGE)
	@echo 'export $(CUDA_ENV)'

# The only scripts of the command that reach a card.
CUDA_SCRIPTS := ./cmd/wordeq -run 'TestScripts/^(backends|cuda)$$'

test-cuda: $(IMAGE)
	$(CUDA_ENV) go test -tags cuda ./gpu
	$(CUDA_ENV) go test -tags cuda $(CUDA_SCRIPTS)

# $(call emulated,KIND,SETTINGS) ARGS runs go test on a build of the test driver.
emulated = $(CUDA_ENV) go test -tags cuda -count=1 -exec 'env EMULATED=1 LD_LIBRARY_PATH=$(DRIVER)/$(1) $(2)'
ASAN     = LD_PRELOAD=$(shell $(CXX) -print-file-name=libasan.so) ASAN_OPTIONS=detect_leaks=0

test-cuda-emulated: $(IMAGE) $(DRIVER)/plain/libcuda.so.1 $(DRIVER)/asan/libcuda.so.1
	$(call emulated,plain) ./gpu
	$(call emulated,plain) $(CUDA_SCRIPTS)
	$(call emulated,asan,$(ASAN) EMULATED_REVERSED=1) ./gpu -skip 'OutOfMemory|Checker|Suite/dense/(random|small|near|atoms|concurrent)'

# The oldest toolkit that the manual promises must build the program.
test-cuda-oldest:
	$(MAKE) cuda CUDA_RELEASE=12.0 CUDA_HOME=$(CURDIR)/build/cuda-12.0

lint-cuda: $(IMAGE)
	$(CUDA_ENV) golangci-lint run --build-tags cuda ./...

# The two programs are compressed together, since they share their embedded data. The checker needs
# the English tables and a stemmer. GPT-2's table comes along if WORDEQ_MODELS has it, and 64 MiB hold it.
GPT2 = $(if $(WORDEQ_MODELS),$(wildcard $(WORDEQ_MODELS)/gpt2/model.safetensors))
gpu-bundle: $(IMAGE) $(VENV)/installed
	$(if $(WORDEQ_DATA),,$(error set WORDEQ_DATA to the folder with vectors/en-30k.vec.gz))
	rm -rf $(BUNDLE)
	$(CUDA_ENV) go build -trimpath -ldflags=-s -tags cuda -o $(BUNDLE)/ ./cmd/wordeq
	$(CUDA_ENV) go test -c -trimpath -ldflags=-s -tags cuda -o $(BUNDLE)/ ./gpu
	cd $(BUNDLE) && tar -cf programs.tar.xz -I 'xz --lzma2=preset=2,dict=64M' --remove-files wordeq gpu.test
	cp bench/problems.py bench/gpu_tables.py bench/torch_*.py $(VECTORS) $(BUNDLE)
	cp --parents scripts/check_model.py scripts/derivations.py internal/basis/*.tsv.gz $(BUNDLE)
	cp -r $(VENV)/lib/python*/site-packages/snowballstemmer $(BUNDLE)/scripts
	rm -rf $(BUNDLE)/scripts/*/__pycache__
	sed -n 's/^KERNEL(\([A-Za-z]*\),.*/\1/p' kernels/*.cu > $(BUNDLE)/kernels.txt
	install bench/gpu_report.py $(BUNDLE)/run
	$(if $(GPT2),$(VENV)/bin/python -B bench/gpu_tables.py $(GPT2) $(BUNDLE)/gpt2.npz)
	test $$(du -sm $(BUNDLE) | cut -f1) -lt 64 || rm -v $(BUNDLE)/gpt2.npz
	du -sh $(BUNDLE)

rehearse-gpu-bundle: gpu-bundle $(DRIVER)/plain/libcuda.so.1
	EMULATED=1 LD_LIBRARY_PATH=$(DRIVER)/plain $(PYTHON) $(BUNDLE)/run --report build/rehearsal.md

# Line numbers are for the sanitizers and profilers. With them, the ptxas of 12.0 crashes for sm_90.
LINE_INFO = $(if $(filter 12.0,$(CUDA_FOUND)),,-lineinfo)

# ptxas reports each kernel's registers, and a spill fails the build.
$(IMAGE): $(KERNELS) build/toolkit
	$(NVCC) -fatbin -std=c++17 -O3 $(LINE_INFO) --threads 0 -Werror all-warnings -Xptxas -v,-warn-spills \
		$(foreach a,$(CUDA_ARCHS),-gencode arch=compute_$(a),code=sm_$(a)) -gencode arch=compute_75,code=compute_75 \
		-o $@ kernels/module.cu 2> build/nvcc.log || { cat build/nvcc.log; exit 1; }
	@awk -F"'" '/Compiling entry/ { k = $$4 " " $$2 } /spill/ { s = $$0 } /Used/ { sub(/.*Used/, ""); print k ":" $$0 ";" s }' build/nvcc.log | sort -V >&2

# Its date changes with the choice of toolkit.
build/toolkit: FORCE | $(NVCC)
	@mkdir -p build; echo $(CUDA_HOME) $(CUDA_ARCHS) | cmp -s - $@ || echo $(CUDA_HOME) $(CUDA_ARCHS) > $@

$(OWN_TOOLKIT)/bin/nvcc:
	micromamba create -qy -p $(OWN_TOOLKIT) -c conda-forge cuda-version=$(CUDA_RELEASE) \
		cuda-nvcc-tools cuda-nvcc-dev_linux-64 cuda-cudart-dev_linux-64 cuda-driver-dev_linux-64
	micromamba install -qy -p $(OWN_TOOLKIT) -c conda-forge --no-deps 'libcublas-dev=$(basename $(CUDA_RELEASE)).*'

# One file serves as both libraries.
SANITIZE_asan := -fsanitize=address,alignment -fno-sanitize-recover=all --param asan-stack=0
$(DRIVER)/%/libcuda.so.1: $(wildcard gpu/testdata/driver/*) $(KERNELS) build/toolkit
	mkdir -p $(@D)
	$(CXX) -std=c++20 -O2 -g -march=native -fopenmp-simd -fno-strict-aliasing -fcf-protection=none -Wall -Wno-unknown-pragmas \
		$(SANITIZE_$*) -shared -fPIC -Wl,-Bsymbolic,--default-symver,-soname,libcublas.so.$(CUDA_MAJOR) \
		-Igpu/testdata/driver -isystem $(CUDA_TARGET)/include -include gpu/testdata/driver/threads.h \
		-x c++ kernels/module.cu gpu/testdata/driver/*.cpp -o $(@D)/libcublas.so.$(CUDA_MAJOR)
	ln -sf libcublas.so.$(CUDA_MAJOR) $@
