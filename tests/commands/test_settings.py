"""The settings file, as people really write it."""

import pytest

from hand_cli.settings import load_settings, remember

CLEAN = """\
# Mine
name = "علي"
language = "en"
table = "plain"
score_signs = "lowest_wins"

[presets.family]
minimum = 61
rising_minimum = true
"""
UNTIDY = """\
  Name = علي   # me
LANGUAGE = “English”
table= ' Plain '
score-signs\xa0= Lowest Wins
[Presets.Family]
Minimum = ٦١
rising-minimum = True
"""


@pytest.fixture
def file(home):
    return home / "settings.toml"


@pytest.mark.parametrize("text", [CLEAN, UNTIDY], ids=["clean", "untidy"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_read_the_same_however_they_were_saved(cli, file, text, encoding):
    file.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    settings = load_settings()
    assert (settings.name, settings.table, settings.score_signs) == ("علي", "plain", "lowest_wins")
    assert "Opening minimum: 61\nRising minimum: yes" in cli("rules", "--preset", "family").out


def test_the_folder_may_have_an_arabic_name(tmp_path, monkeypatch):
    monkeypatch.setenv("HAND_P2P_HOME", str(tmp_path / "ألعاب البيت"))
    remember(name="منى")
    assert load_settings().name == "منى"
    assert (tmp_path / "ألعاب البيت" / "settings.toml").exists()


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b'langauge = "ar"', 'no setting "langauge". Did you mean language?'),
        (b'table = "brwoser"', "Did you mean browser?"),
        (b"name = 5", "must be text"),
        (b"[presets.a]\nminimun = 5", "Did you mean minimum?"),
        (b"[presets.a]\nminimum = 500", "from 0 to 120"),
        (b"presets = 3", "[presets.family]"),
        (b'\nname = "Ali', "line 2"),
        (b'name = "Ali"\nName = "Mona"', "name is given twice"),
        ('name = "علي"'.encode("cp1256"), "Save it as UTF-8"),
        (b"#" * 300_000, "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_named_with_its_file_and_the_file_is_left_alone(cli, file, data, said):
    file.write_bytes(data)
    result = cli("solo", "--name", "Omar")
    assert (result.status, result.out, file.read_bytes()) == (1, "", data)
    assert said in result.err and str(file) in result.err


def test_flags_override_the_file_and_house_overrides_the_preset(cli, file):
    file.write_text(CLEAN.replace('"en"', '"ar"'), "utf-8")
    assert "جولات" in cli("rules").out
    said = cli("rules", "--lang", "en", "--house", "minimum=70", "--preset", "Family").out
    assert "Opening minimum: 70\nRising minimum: yes" in said


@pytest.mark.parametrize("text", [CLEAN, UNTIDY, "[presets.family]\nminimum = 61 # me\n"])
def test_remembering_keeps_the_rest_of_the_file(file, text):
    file.write_text(text, "utf-16")
    before = load_settings()
    remember(name='Abu "Ali"', language="ar")
    after = load_settings()
    assert (after.name, after.language, after.presets) == ('Abu "Ali"', "ar", before.presets)
    assert "# M" in file.read_text("utf-8") or "# me" in file.read_text("utf-8")


def test_the_language_defaults_to_the_systems(monkeypatch):
    monkeypatch.setenv("LC_ALL", "ar_JO.UTF-8")
    assert load_settings().language == "ar"
