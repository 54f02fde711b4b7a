"""Who is who in a whole document: mentions, names, speakers, and their ranker. Imports `features` and `learners`."""
