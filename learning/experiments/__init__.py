"""The experiments of Arnold (2014) and Kwak & Aoyama (2008). Imports the rest of learning."""
