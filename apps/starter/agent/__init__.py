"""A shop's assistant. Replace it with your own agent, and keep __main__.py. Read in this order:

graph.py       the prompt, which tools the model gets, and start-up and shut-down
tools.py       the tools: two that read, and one that acts
documents/     the files that it answers from
cases.toml     what `make eval` checks
baseline.json  the results that `make eval` compares with; `make baseline` writes it
"""
