"""Runs a teacher's checks on many submissions, and reports on them."""
