
TABWARDEN ?= tabwarden

.PHONY: test run

test: $(SCRIPT)
	$(TABWARDEN) test --policy policy.toml

run: $(SCRIPT)
	$(TABWARDEN) run $(SCRIPT) --policy policy.toml --serve fixtures --input '{"query": "tea"}'
