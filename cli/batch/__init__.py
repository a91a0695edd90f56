"""`phonoscope detect`: many recordings, on every core."""
