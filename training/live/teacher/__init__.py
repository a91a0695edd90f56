"""A pretrained encoder that gives soft targets and better boundaries."""
