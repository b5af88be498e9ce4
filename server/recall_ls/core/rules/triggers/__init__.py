"""Triggers"""
