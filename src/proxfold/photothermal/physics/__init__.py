"""The plate, and how heat crosses it."""
