"""Masked decoding with transformers and xgrammar. Torch is imported only once something must be decoded."""
