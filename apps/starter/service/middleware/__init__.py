"""The rules that `service/graph.py` puts around every agent."""
