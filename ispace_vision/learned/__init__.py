"""The `learned` finder: neural networks find bodies and hands in one camera's pictures."""
