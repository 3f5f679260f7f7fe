PREFIX ?= /usr/local
PROGRAM := .build/release/phaseloop
PEERS := .build/peers

# Against the release build: the tests draw thousands of frames, and run the program that users get.
TEST := timeout --foreground 3600 swift test -c release --disable-testable-imports --parallel

.PHONY: run build test test-long lint format bench soak docs install uninstall deb bundle clean

run: build
	@if $(PROGRAM) list displays >/dev/null 2>&1; then \
	  $(PROGRAM) --demo --fullscreen $(ARGS); \
	else \
	  echo "There is no display, so a short demo loop is rendered instead."; \
	  $(PROGRAM) render demo --loop --bars 12 --seed 2 --size 720p --force -o phaseloop-demo.mp4 && \
	  echo "Wrote $(CURDIR)/phaseloop-demo.mp4"; \
	fi

build:
	@.ci/packages build
	swift build -c release --product phaseloop

test:
	@.ci/packages build test
	$(TEST) $(if $(FILTER),--filter '$(FILTER)',--skip AtLength)

# The tests whose names end in AtLength, such as the sweeps over every scene, and then the packaging.
test-long: deb bundle
	@.ci/packages build test
	$(TEST) --filter AtLength
	.ci/try-library
	.ci/try-package .build/phaseloop_*.deb
	.ci/try-bundle .build/phaseloop-$$($(PROGRAM) --version | cut -d' ' -f2)-$$(uname -m).tar.gz trixie

lint:
	@.ci/packages build
	swift format lint --strict --recursive Package.swift Plugins Sources Tests
	swift build --scratch-path .build/lint -Xswiftc -warnings-as-errors

format:
	swift format --in-place --recursive Package.swift Plugins Sources Tests

bench: build
	@.ci/packages bench
	@test -e $(PEERS)/has-blend2d || { echo "Installing the peers in $(PEERS)"; python3 -m venv $(PEERS) && \
	  $(PEERS)/bin/pip install --quiet numpy pycairo skia-python blend2d-python && touch $(PEERS)/has-blend2d; }
	$(PEERS)/bin/python Tests/Benchmark/compare.py $(PROGRAM)
	python3 -B Tests/Benchmark/figures.py $(PROGRAM)

soak: build
	@.ci/packages bench
	python3 -B Tests/Benchmark/soak.py $(PROGRAM)

docs: build
	$(PROGRAM) generate keys > docs/keys.md
	$(PROGRAM) generate schema > assets/scene.schema.json
	$(PROGRAM) render band --loop --bars 2 --fps 20 --size 640x300 --force -o docs/loop.gif
	$(PROGRAM) render ring --size 256x256 --at 1 --set lineWidth=7 --set copies=8 --set rim.alpha=0 --force -o assets/packaging/phaseloop.png
	XDG_DATA_HOME=/nonexistent $(PROGRAM) list scenes | cut -f1 | assets/packaging/gallery $(PROGRAM) docs/gallery.jpg %
	grep -E '^\| (Dark|Light) ' docs/palettes.md | grep -oE '`[a-z]+`' | tr -d '`' | \
	  assets/packaging/gallery $(PROGRAM) docs/palettes.jpg smoke --set palette=%

install: build
	assets/packaging/install $(PROGRAM) "$(DESTDIR)$(PREFIX)"

uninstall:
	assets/packaging/install --remove "$(DESTDIR)$(PREFIX)"

deb: build
	@.ci/packages deb
	assets/packaging/deb $(PROGRAM) .build

# With ARCH=arm64 on another machine, it is built with Debian 13's compiler and libraries, which are unpacked under .build.
ifneq ($(ARCH) $(shell uname -m),arm64 x86_64)
bundle: build
	@.ci/packages bundle
	assets/packaging/bundle $(PROGRAM) / .build
else
bundle:
	@.ci/packages bundle
	assets/packaging/build-for-arm .build/arm64
	assets/packaging/bundle .build/arm64/build/release/phaseloop .build/arm64/root .build
endif

clean:
	rm -rf .build
