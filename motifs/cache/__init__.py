"""What is kept of a stored corpus, so that it is counted once. Imports counting and the layers below."""
