"""Prompts in TypeScript and JavaScript source."""
