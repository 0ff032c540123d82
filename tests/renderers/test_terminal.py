import io

import pytest

from pureregress.plotting.figure import Figure, Label, Line, Points
from pureregress_renderers.text import terminal

FIGURE = Figure(Points([1, 2, 3], [1, 3, 2]), Line([1, 3], [1, 3]))


def stream(monkeypatch, encoding="utf-8", is_terminal=False):
    out = io.TextIOWrapper(io.BytesIO(), encoding)
    out.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stdout", out)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")


def test_the_default_size_follows_the_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    monkeypatch.setenv("LINES", "15")
    lines = str(FIGURE).split("\n")
    assert (max(map(len, lines)), len(lines)) == (50, 13)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp932", "utf-8"])
def test_a_stream_that_cannot_encode_braille_gets_ascii(monkeypatch, encoding):
    stream(monkeypatch, encoding)
    assert str(FIGURE).isascii() == (encoding != "utf-8")


@pytest.mark.parametrize(("encoding", "word"), [("cp932", "豚肉"), ("cp1252", "größe m²")])
def test_a_stream_that_can_encode_a_label_prints_it(monkeypatch, encoding, word):
    stream(monkeypatch, encoding)
    texts = dict.fromkeys(("title", "xlabel", "ylabel", "notes"), word)
    figure = Figure(Points([0], [0], word), Label(0, 0, word), xlevels=[word], **texts)
    assert str(figure).encode(encoding).count(word.encode(encoding)) == 7
    assert figure.render(ascii=True).isascii()


def test_what_a_stream_cannot_encode_is_spelled_out_around_what_it_can(monkeypatch):
    stream(monkeypatch, "cp932")
    assert "y_hat = 2*豚^2" in str(FIGURE.add(notes="ŷ = 2·豚²"))


@pytest.mark.parametrize(
    ("is_terminal", "no_color", "term", "colored"),
    [
        (True, "", "xterm", True),
        (True, "1", "xterm", False),
        (True, "", "dumb", False),
        (False, "", "xterm", False),
    ],
)
def test_colour_is_only_for_a_terminal_that_wants_it(
    monkeypatch, is_terminal, no_color, term, colored
):
    stream(monkeypatch, is_terminal=is_terminal)
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", term)
    monkeypatch.setattr(terminal, "_console_mode", lambda: 0x7)
    assert ("\x1b" in str(FIGURE)) == colored


@pytest.mark.parametrize(
    ("mode", "is_terminal", "has_braille", "has_color"),
    [(0x3, True, False, False), (0x7, True, True, True), (0, False, True, False)],
    ids=["classic console", "Windows Terminal", "a pipe in UTF-8"],
)
def test_a_windows_console_gets_what_it_can_show(
    monkeypatch, mode, is_terminal, has_braille, has_color
):
    figure = FIGURE.add(xlabel="größe")
    stream(monkeypatch, is_terminal=is_terminal)
    monkeypatch.setattr("sys.platform", "win32")
    monkeypatch.setattr(terminal, "_console_mode", lambda: mode)
    text = str(figure)
    assert ("○" in text, "\x1b" in text, "größe" in text) == (has_braille, has_color, True)
    assert "\x1b" in figure.render(color=True) and "○" in figure.render(ascii=False)
