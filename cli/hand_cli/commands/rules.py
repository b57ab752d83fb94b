"""`hand-p2p rules`."""

from hand_cli import output
from hand_cli.commands.flags import RulesFlags, SettingsFlags, WordsFlags


def rules(rules: RulesFlags, settings: SettingsFlags, words: WordsFlags) -> None:
    """Read the rules, for a variant and its house rules.

    \b
    hand-p2p rules
    hand-p2p rules --variant hareega --preset online --lang ar
    """
    from hand_cli.ui.plain.rules_page import house_lines, rules_lines

    lines = rules_lines(rules, settings.score_signs, words)
    output.show_wrapped(*lines, "", *house_lines(rules, words))
