"""`phonoscope listen`: the microphone and its display."""
