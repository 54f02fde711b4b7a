"""Pages that are one HTML file each and need no network. Imports the layers below app, and never api."""
