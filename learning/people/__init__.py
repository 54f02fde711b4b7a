"""Who is who in a whole document: mentions, names, speakers, and their ranker. Imports `features` and `learners`.

Rules find the mentions, group the names and mark the turns of speech (`story`). A network and a forest rank the
candidates of each pronoun and noun (`ranking`), and `deciding` makes persons of them. Nothing here knows a port:
`resolver/port_people.py` hands the persons to the ports.
"""
