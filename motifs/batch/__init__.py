"""Resumable counting straight from files, on local cores or Dask. Imports counting."""
