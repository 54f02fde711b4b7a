"""The web app of `verbmotif serve`. It imports only the public API and the report's templates."""
