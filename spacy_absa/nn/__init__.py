"""The PyTorch networks. Importing anything here needs the `train` extra."""
