"""What the formants of a vowel say about the next consonant."""
