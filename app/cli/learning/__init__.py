"""Commands that train, score and apply models. Imports cli's options, and api late."""
