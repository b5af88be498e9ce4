"""Entries and topics behind one interface, and the review that proposes them."""
