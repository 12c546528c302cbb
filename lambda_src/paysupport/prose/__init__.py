"""`answers=prose`: the model writes the answer, under checks of its figures, one rewrite and a judge.

It is imported only in that mode, and takes no new rules.
"""
