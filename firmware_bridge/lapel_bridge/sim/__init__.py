"""Simulated hardware that speaks the real protocols to the real drivers."""
