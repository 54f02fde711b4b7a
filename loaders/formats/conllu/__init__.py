"""CoNLL-U with CorefUD's and GUM's coreference. Imports sources and syntax."""
