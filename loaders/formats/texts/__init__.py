"""Tables of texts, a document a row, with the chains that other systems write beside them."""
