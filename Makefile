# "make test" needs only Go. Other targets say what more they need.

GOLANGCI_LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.DEFAULT_GOAL := help
.PHONY: help gate test lint docs

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-10s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

gate: ## Check impl against the model, the laws and the corpus
	go run ./cmd/verify

test: ## Run every test
	go test ./...

lint: ## Run go vet and golangci-lint
	go vet ./...
	$(GOLANGCI_LINT) run ./...

docs: ## Regenerate docs/laws.md
	go test ./internal/listing -update
