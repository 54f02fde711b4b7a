"""Errors, atomic files, tables on disk, progress and worker pools. Knows no verb, and imports nothing of ours."""
