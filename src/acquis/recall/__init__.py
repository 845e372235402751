"""Find the lessons that bear on a question, among those that an agent may see.

`ranking` scores words and `semantic` meaning; `lessons` decides what may be offered, and as what.
On these stand `search`, `briefing` and `similar`. Hooks use `offer`, which imports little, so this
file imports nothing.
"""

# Clients cut what is injected at about 10,000 bytes.
MAX_CONTEXT_BYTES = 9000
