"""The functions and classes behind the names that `verbmotif` exports."""
