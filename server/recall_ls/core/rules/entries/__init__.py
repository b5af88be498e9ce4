"""Entries and their records"""
