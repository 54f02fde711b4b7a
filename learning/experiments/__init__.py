"""The experiments of Arnold (2014) and of Kwak & Aoyama (2008), on any annotated corpus."""
