"""Waiting for a person, as data: approvals, questions and Grant requests. None ever times out."""
