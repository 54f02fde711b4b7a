"""The public functions that train, score and apply models. Imports the graph and checks of api."""
