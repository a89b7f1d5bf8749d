"""Checks on the data that a method's assumptions hold."""
