"""Lesson 20: its text, figures and exercises."""
