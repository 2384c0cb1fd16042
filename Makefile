TOOLS := $(or $(ROOST_TEST_TOOLS),$(CURDIR)/.tools)
LINTER := $(or $(wildcard $(TOOLS)/bin/golangci-lint),golangci-lint)
NPM := $(TOOLS)/node_modules/.bin

.PHONY: build run test race fuzz soak bench lint dist

# A copy starts a fifth sooner than the file that the linker has just written
# through mmap. With -C, a session finds its binary replaced only if it changed.
build:
	CGO_ENABLED=0 go build -o bin/.linked/ ./cmd/...
	install -C bin/.linked/* bin/

run: build
	bin/roost

# The end-to-end tests build the programs themselves, which the test cache cannot see.
test:
	@skips=$$(mktemp); ROOST_TEST_SKIPS=$$skips go test -count=1 ./...; status=$$?; \
	sort $$skips | uniq -c; rm $$skips; exit $$status

# The programs that the end-to-end tests run are built with the detector too.
race:
	ROOST_TEST_RACE=1 go test -race -count=1 -timeout 1h ./...

fuzz:
	@grep -ro --include='*_test.go' '^func Fuzz[A-Za-z]*' internal | sed 's|/[^/]*:func||' | while read package name; do \
		go test ./$$package -run '^$$' -fuzz "^$$name$$" -fuzztime $(or $(TIME),10m) -fuzzminimizetime 20x || exit; \
	done

soak:
	go test ./e2e/soak -count=1 -v -timeout 0 -run TestSoak -soak $(or $(TIME),30m)

bench: build
	go run ./bench $(BENCH)

dist:
	packaging/build dist $(PLATFORMS)

lint:
	go vet ./...
	GOOS=darwin go vet ./...
	$(LINTER) run
	go run ./internal/web/openapi | $(NPM)/openapi-typescript --root-types --root-types-no-schema-prefix \
		--default-non-nullable=false -o internal/web/ui/api.d.ts
	$(NPM)/tsc -p internal/web/ui
	cd internal/web/ui && $(NPM)/biome ci --error-on-warnings
