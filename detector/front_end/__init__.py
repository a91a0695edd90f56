"""Samples to the networks' inputs."""
