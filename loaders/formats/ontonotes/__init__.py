"""OntoNotes in the CoNLL-2012 columns and as the LDC releases it. Imports sources and syntax."""
