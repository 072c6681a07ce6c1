# Needs: pip install 'componentize-py==0.25.*'
SCRIPT := {{name}}.wasm
SDK := sdk
WIT := wit
COMPONENTIZE := componentize-py --quiet --wit-path $(WIT) --world tested-script

$(SCRIPT): $(wildcard *.py $(SDK)/*.py $(WIT)/*.wit) | bindings
	$(COMPONENTIZE) componentize --python-path . --python-path $(SDK) --output $@ tabwarden_entry

# The types of the host's interface, for editors and type checkers.
bindings: $(wildcard $(WIT)/*.wit)
	rm -rf $@
	$(COMPONENTIZE) bindings $@
