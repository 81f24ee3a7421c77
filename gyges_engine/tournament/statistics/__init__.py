"""What a match says about its engines: Elo, likelihood of superiority, ratings and the SPRT.

Games are played in pairs from one opening with sides swapped. The two games of a pair are not
independent, so the pair is the unit. Every function takes the five *pentanomial* counts of pairs
in which the first engine scored 0, ½, 1, 1½ and 2 points.
"""
