"""The commands. Each is a plain function, listed in `hand_cli.main.COMMANDS`.

- Its docstring is its help, and ends with examples.
- It takes shared flags as ready values: `words: WordsFlags`, `rules: RulesFlags`, and so on.
- It prints through `hand_cli.output`, and fails by raising a `Refusal`.
- It imports trio, the node, the bots and rich inside its body, so that `--help` stays quick.
"""
