"""What counts mean: probability, association, significance, narrative chains. Imports search and counting."""
