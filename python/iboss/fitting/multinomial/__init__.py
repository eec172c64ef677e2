"""The parts of a fit that differ for a model with several linear predictors."""
