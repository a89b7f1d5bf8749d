"""Networks for a user's own operator: ``unfold`` and ``load``, and all that they need."""
