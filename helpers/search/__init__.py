"""The offline search: Tavily's API, over the articles in data/corpus/."""
