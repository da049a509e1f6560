"""Numbers are parsed into quantities, given a case and a gender, and then verbalized.

`parser` finds the `quantities` of a line, a chooser from `agreement` decides their case and gender,
and `verbalizer` says them in a dialect's `words`. `reader` puts the three together.
"""
