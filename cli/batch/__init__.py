"""Commands over many recordings, on every core. `runner.py` and `output.py` serve any of them."""
