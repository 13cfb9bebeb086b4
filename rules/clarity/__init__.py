"""Rules about values whose meaning or extent the schema leaves open."""
