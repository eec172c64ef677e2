"""Estimation on a source, whether that is a sample of fetched rows or all the data.

Throughout, p is the number of covariates, and the p + 1 terms of a row are z = (1, x - center).
"""
