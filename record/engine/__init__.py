"""Snapshots of a record, the link index, and what each derived value read."""
