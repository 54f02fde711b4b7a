"""What is taken out of raw text before it is parsed. Imports only the word lists of `syntax`."""
