"""Headers"""
