"""Datasets, training, evaluation and teaching, as the commands and the trainer node do them."""
