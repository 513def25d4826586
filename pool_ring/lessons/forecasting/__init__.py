"""Lesson 21: forecasting with a level and a slope that wander."""
