"""Commands for corpora as files, in a store, and on the local server. Imports cli's options, and api late."""
