"""One customer turn: the prompt, the grounding of arguments, and the reply."""
