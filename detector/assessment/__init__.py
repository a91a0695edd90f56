"""How well each phone was said: what counts as right, what was heard, a score, and advice."""
