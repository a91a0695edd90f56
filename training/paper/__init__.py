"""The DNN of Johny, Gutkin and Jansche (2019), and the `paper` bundle made of it."""
