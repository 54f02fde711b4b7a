"""The functions and classes behind the names that `verbmotif` exports. Imports report and all layers."""
