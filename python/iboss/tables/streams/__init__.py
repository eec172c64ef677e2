"""Input that can be read only once: queries, Arrow streams, iterators of batches and pipes."""
