"""Holds a model's draft to this turn's results: every figure in it must have come from them."""

from paysupport.prose.figures.compare import unsupported

__all__ = ["unsupported"]
