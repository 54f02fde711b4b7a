"""A model: how it is trained, saved and applied. Imports features and learners.

1. The ports of one person are one entity from the start (`port_people`).
2. A small network says of each candidate pair whether its ports are of one entity. That rules out most pairs.
3. A forest scores the rest as links, with what the network made of their rivals (`second_pass`).
4. Links are taken from the likeliest down, and no port has two antecedents or is that of two (`decisions`).
5. A second network and forest join these chains across the document (`entity_stage`).

Each learner is the mean of five, each fitted without one fold, so that the next step learns from held-out scores.
The sieve's rules as features, a larger network and an optimal assignment in step 4 gain no more than another seed.
"""
