"""The release number, read by the build and by every cache key."""

__version__ = "0.1.0"
