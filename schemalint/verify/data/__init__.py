"""The data that teams have: tables and logs, read as cases and as recorded outputs."""
