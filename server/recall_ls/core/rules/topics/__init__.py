"""Indexes, links and what a host loads"""
