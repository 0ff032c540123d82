"""One document prints in four formats, and in each of them users' text stays text."""

import io
import pickle
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import pureregress as pr
from pureregress.characters import printable, width
from pureregress.document import (
    Code,
    Document,
    Equation,
    Grid,
    Heading,
    Highlight,
    Lines,
    Math,
    Picture,
    Printout,
    Statistics,
    Title,
    sentence,
)
from pureregress.document.html import mathml
from pureregress.document.notation import tex

HOSTILE = r"\input{x} $a_b^c$ 50% #1 & ~[<script>]|* `é` 年度 µ σ² {0} 😀" + "\x1b\n\ud800"


def everything(name):
    figure = pr.Figure(pr.Points([1, 2, 3], [2, 1, 4]), xlabel=name)
    return Document(
        [
            Title(name),
            Heading(name),
            name,
            sentence("Here $x̄$ is the mean of {name}.", name=name),
            Lines([name, name]),
            Highlight(name),
            Equation(["σ", "= √(SSE / (n − 2))", "≈ -1.5e-07"]),
            Grid([[name, Math("ŷ")], [name, "-1"], ["total", name]], has_total=True),
            Grid([["x", "y"], ["1", ""]], is_form=True),
            Picture(lambda: figure, name),
            Code(name),
        ]
    )


def body_of(page):
    return ElementTree.fromstring(page[page.index("<body>") : page.rindex("</html>")])


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("Σw·dx·dy / Σw·dx²", r"\dfrac{\sum w \cdot d x \cdot d y}{\sum w \cdot d x^{2}}"),
        ("ȳ − a·x̄", r"\bar{y} - a \cdot \bar{x}"),
        ("1 − SSE / SST", r"1 - \dfrac{\mathrm{SSE}}{\mathrm{SST}}"),
        ("(a + b) / (c − d) + 1", r"\dfrac{a + b}{c - d} + 1"),
        ("(1 / n)·(-2)", r"\left(\dfrac{1}{n}\right) \cdot ({-} 2)"),
        ("Σ(y − ŷ)²", r"\sum (y - \hat{y})^{2}"),
        ("b₁₂·x₁²", r"b_{12} \cdot x_{1}^{2}"),
        ("a·e^(b·x)", r"a \cdot e^{b \cdot x}"),
        ("2.5e-07", r"2.5 \times 10^{{-} 7}"),
        ("r·sy / sx", r"\dfrac{r \cdot s_{y}}{s_{x}}"),
        ("cov(x, y) / √n", r"\dfrac{\mathrm{cov} (x , y)}{\sqrt{n}}"),
        ("(XᵀX)⁻¹", r"(X^{T} X)^{- 1}"),
    ],
)
def test_the_notation_is_read_as_a_person_reads_it(formula, expected):
    assert tex(formula, stacked=True) == expected
    elements = list(ElementTree.fromstring(f"<p>{mathml(formula, stacked=True)}</p>").iter())
    for tag, command in [("mfrac", r"\dfrac"), ("msup", "^"), ("msub", "_"), ("msqrt", r"\sqrt")]:
        assert sum(element.tag == tag for element in elements) == expected.count(command)
    assert all(len(e) == 2 for e in elements if e.tag in ("mfrac", "msup", "msub", "mover"))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("182211.95 / 8616.5284", "182211.95 / 8616.5284"),
        ("(a + b) / (c − d) + 1", "(a + b) / (c − d) + 1"),
        ("6 / 2·3", "6 / (2·3)"),
        ("√(8 / (n − 2))", "√(8 / (n − 2))"),
        ("√4·2", "√4·2"),
        ("1.5² + 3²", "1.5^2 + 3^2"),
        ("a·e^(b·x)", "a·e^(b·x)"),
        ("2.5e-07", "2.5×10^(−7)"),
        ("b₁₂·x₁²", "b_12·x_1^2"),
    ],
)
def test_a_formula_stays_true_without_its_tags(formula, expected):
    """As in a notebook that is not yet trusted."""
    assert re.sub("<[^>]*>", "", mathml(formula, stacked=True)) == expected


def test_a_plot_without_its_tags_leaves_a_note_and_hides_its_labels():
    figure = pr.Figure(pr.Points([1, 2, 3], [2, 1, 4]), xlabel="speed", ylabel="dist")
    page = Document([Picture(lambda: figure)])._repr_html_()
    stripped = re.sub(r'(?s)<style>.*</style>|<a hidden="hidden">.*</a>|<[^>]*>', "", page)
    note = "dist against speed (This plot is shown once the notebook is trusted.)"
    assert stripped.strip() == note


def test_a_fraction_in_a_sentence_keeps_its_slash():
    assert Document([sentence("So $a / b$.")]).render("markdown") == "So $a / b$."


def test_text_sets_blocks_apart_and_keeps_neighbours_together():
    blocks = [Title("T"), Heading("H"), "why", Equation(["a", "= 1"]), Equation(["b", "= 2"])]
    blocks += [Grid([["", "is", "n"], ["x", "speed", "50"]], text_columns=2), Lines(["p", "q"])]
    assert str(Document(blocks)).splitlines() == [
        *["T", "", "H", "why", "", "    a = 1", "    b = 2", ""],
        *["   is      n", "x  speed  50", "", "p", "q"],
    ]


def test_text_fits_80_columns_and_breaks_no_short_formula():
    wide = Grid([["年" * 50, *"abcdefghij"], ["x", *["1234567890"] * 10]])
    long = sentence("{words} $a·x + b$", words="word " * 14 + "end")
    text = str(Document([wide, long, Equation(["y", "= " + " + ".join(["12345"] * 30), "= 1"])]))
    assert max(map(width, text.splitlines())) <= 80
    assert "\na·x + b\n" in text
    assert text.count("1234567890") == 10


def test_a_poor_console_gets_ascii_and_a_file_gets_utf8(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    printout = Printout(everything("R²"))
    assert printout.encode("cp1252")
    assert "sigma = sqrt(SSE / (n - 2))" in printout
    printout.save(tmp_path / "a.txt")
    assert "σ = √(SSE / (n − 2))" in (tmp_path / "a.txt").read_text("utf-8")


def test_a_page_stands_alone_and_names_stay_text():
    page = everything(HOSTILE).render("html")
    body = body_of(page)
    harmless = body_of(everything("name").render("html"))
    assert [element.tag for element in body.iter()] == [element.tag for element in harmless.iter()]
    assert body.find(".//h1").text == printable(HOSTILE)
    assert body.find(".//{http://www.w3.org/2000/svg}svg") is not None
    assert not re.search(r"<script|<link|<img|src=|href=|url\(|@import", page)


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_a_figure_that_cannot_be_drawn_gives_its_reason(format):
    picture = Picture(lambda: pr.Figure(pr.Points([1, 2], [1, float("inf")])))
    text = Document([picture, "The rest."]).render(format)
    assert re.search("(?s)A figure is left out here.*infinite.*The rest", text)


def test_a_name_written_from_the_right_does_not_reverse_its_equation():
    assert "2·<bdi>שכר דירה</bdi> − 3·x" in Document(["2·שכר דירה − 3·x"]).render("html")


def test_a_notebook_shows_what_the_page_does():
    document = everything("name")
    assert document._repr_html_() in document.render("html")


def test_names_stay_text_in_markdown():
    text = everything(HOSTILE).render("markdown")
    prose = re.sub(r"(?s)```text.*?\n```|\$\$.*?\$\$|\$\\(bar|hat)\{.\}\$|</?span>|\n>", "", text)
    assert not set(prose) & set("$<>\x1b")
    assert not re.search(r"(?<!\\)[*`\[_]", prose)


@pytest.mark.parametrize(
    ("text", "expected"), [("1. a", r"1\. a"), ("- a", r"\- a"), ("    a", "a"), ("1.5", "1.5")]
)
def test_a_paragraph_of_markdown_starts_no_list(text, expected):
    assert Document([text]).render("markdown") == expected


def test_code_cannot_close_its_own_fence():
    assert Document([Code("```")]).render("markdown") == "````text\n```\n````"


def test_latex_sets_signs_in_names():
    assert r"\textmu{}g/m\textsuperscript{3} $-$1" in Document(["µg/m³ -1"]).render("latex")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles_whatever_the_names(tmp_path):
    alphabet = " ".join(map(chr, [*range(0x20, 0x180), *range(0x391, 0x3CA), *range(8192, 8400)]))
    long = Grid([["x" * 5000, "y"], *[["[1]", "*"]] * 100])
    Document([*everything(HOSTILE).blocks, alphabet, long]).save(tmp_path / "a.tex")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "a.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1000:]
    assert "Overfull \\vbox" not in done.stdout


def test_a_printout_is_a_string_whose_extras_wait_for_a_page(tmp_path):
    calls = []
    printout = Printout(Document(["a", "b"]), lambda: calls.append(1) or ["finding"])
    assert (printout, repr(printout), calls) == ("a\n\nb", "a\n\nb", [])
    assert pickle.loads(pickle.dumps(printout)) == "a\n\nb"
    for name in ["a.html", "a.MD", "a.tex", "a.txt"]:
        printout.save(tmp_path / name)
        assert "finding" in (tmp_path / name).read_text("utf-8")
    assert "finding" in printout._repr_html_()


def test_saving_spares_the_data_and_needs_a_known_ending(tmp_path):
    data = tmp_path / "data.txt"
    data.write_text("1 2")
    printout = Printout(Document(["a"], inputs=[str(data)]))
    with pytest.raises(pr.RegressionError, match="the data came from"):
        printout.save(data)
    with pytest.raises(pr.RegressionError, match=r"\.html, \.md, \.tex or \.txt"):
        printout.save(tmp_path / "a.pdf")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["1 2"]


def test_statistics_print_as_a_table():
    table = Statistics(x={"kind": "number", "mean": 2 / 3}, g={"kind": "text"})
    assert " ".join(repr(table).split()) == "kind mean x number 0.666667 g text"
    assert "<td>0.666667</td>" in table._repr_html_()


def test_only_a_row_of_a_test_has_p_values():
    test = Statistics(x={"df": 1, "sum_of_squares": 52612412345.0, "p_value": 0.0})
    assert repr(test).split()[-4:] == ["1", "52612412345", "<", "1e-300"]
    assert repr(Statistics(x={"p_value": -0.981981})).endswith("-0.981981")
    assert repr(Statistics(x={"statistic": 9.0, "p_value": 0.0})).endswith("< 1e-300")


def test_large_sums_and_means_of_squares_are_written_in_full():
    model = pr.fit(range(20), [1000 * x * x + 70_000 * (x % 3) for x in range(20)])
    assert str(model.anova()).count("249465263158") == 2
