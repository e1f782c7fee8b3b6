"""Judgeboard: can these judges be trusted, and what should change?"""
