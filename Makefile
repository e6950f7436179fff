# The tools stay out of go.mod, so that they cannot move the product's dependencies.
TEMPL_VERSION = $(shell awk '$$1 == "github.com/a-h/templ" { print $$2 }' go.mod)
LINT_VERSION  = v2.15.0
TEMPL         = .tools/templ-$(TEMPL_VERSION)/templ
LINT          = .tools/golangci-lint-$(LINT_VERSION)/golangci-lint

# Further flags for go test, such as -race.
TEST_FLAGS =

.PHONY: build test lint generate check-generated

build:
	CGO_ENABLED=0 go build -o semel .

# The end-to-end tests build the program themselves, which go test's cache cannot
# see. They run from their own folder, where go test shows what they skipped.
test:
	go test -timeout 30m $(TEST_FLAGS) $$(go list ./... | grep -v /internal/e2e)
	cd internal/e2e && go test -timeout 30m $(TEST_FLAGS)

lint: $(LINT)
	go vet ./...
	$(LINT) run ./...

generate: $(TEMPL)
	$(TEMPL) fmt -log-level warn templates internal
	$(TEMPL) generate -log-level warn

check-generated: generate
	go mod tidy -diff
	@changed=$$(git status --porcelain -- '*.templ' '*_templ.go'); \
	if [ -n "$$changed" ]; then echo "Run make generate and commit:"; echo "$$changed"; exit 1; fi

$(TEMPL):
	GOBIN=$(CURDIR)/$(@D) go install github.com/a-h/templ/cmd/templ@$(TEMPL_VERSION)

$(LINT):
	GOBIN=$(CURDIR)/$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
