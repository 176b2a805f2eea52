"""Rules: a player's movement along one axis of flat ground, which is the standing jump or the walk.

`program` has the type, `playing` runs one, and `falling` finds what a jump needs among ledges and
ceilings. `sentences` says a rule in words, and `sources` writes it in each language.
"""
