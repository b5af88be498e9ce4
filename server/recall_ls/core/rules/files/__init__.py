"""Any file"""
