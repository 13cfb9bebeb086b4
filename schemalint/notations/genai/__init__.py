"""The `Schema` objects of the Google SDKs."""
