"""Practice problems have round answers, differ from each other, and never change."""

import hashlib
import re
from fractions import Fraction
from itertools import islice

import oracle
import pytest
from helpers import command

import pureregress as pr
from pureregress.characters import width
from pureregress.teaching import problems as exercises

KINDS = {"line": 1, "quadratic": 2}


@pytest.fixture(scope="module")
def problems():
    return {kind: [pr.practice(kind, seed) for seed in range(16)] for kind in KINDS}


@pytest.mark.parametrize("kind", KINDS)
def test_small_numbers_give_round_answers_and_an_imperfect_fit(problems, kind):
    for problem in problems[kind]:
        x, y = [Fraction(v) for v in problem.x], [Fraction(v) for v in problem.y]
        right = oracle.Fit(oracle.powers(x, KINDS[kind]), y)
        assert 5 <= len(x) == len(y) <= 10
        assert all(type(value) is int and 0 <= value < 100 for value in problem.x + problem.y)
        assert all((100 * v).denominator == 1 for v in [oracle.mean(x), oracle.mean(y), *right.b])
        assert all(right.b)
        assert 0 < right.sse < right.sst / 2

        answers = {symbol: Fraction(value) for symbol, value in problem.answers().items()}
        symbols = ["b", "a"] if kind == "line" else ["b₀", "b₁", "b₂"]
        assert [answers[symbol] for symbol in symbols] == right.b
        assert answers["ŷ"] == sum(b * answers["x"] ** k for k, b in enumerate(right.b))
        assert x[0] < answers["x"] < x[-1]
        assert float(answers["SSE"]) == pytest.approx(right.sse, rel=1e-5)
        assert answers.get("x̄", oracle.mean(x)) == oracle.mean(x)


def test_a_seed_gives_the_problem_that_it_always_has(problems):
    """Sheets that were printed long ago must still match their keys."""
    numbers = [(p.x, p.y, p.answers()["x"]) for kind in KINDS for p in problems[kind]]
    assert hashlib.sha256(repr(numbers).encode()).hexdigest()[:16] == "86c24f196e506580"


def test_without_a_seed_the_title_tells_how_to_get_the_problem_again():
    problem = pr.practice()
    seed = int(re.match(r"Problem (\d+)", str(problem))[1])
    assert str(pr.practice("line", seed)) == str(problem)


@pytest.mark.parametrize("kind", KINDS)
def test_the_question_holds_the_data_and_the_key_holds_the_answer(problems, kind):
    problem = problems[kind][3]
    rows = [line.split() for line in str(problem).splitlines() if re.match(r"\d+ +\d", line)]
    assert [(int(row[1]), int(row[2])) for row in rows] == list(zip(problem.x, problem.y))
    assert {cell for row in rows for cell in row[3:]} == {"_____"}
    assert max(map(width, f"{problem}\n{problem.key}".splitlines())) <= 80
    assert re.search(rf"ŷ = [^ŷ]*= {problem.answers()['ŷ']}\n", str(problem.key))


def test_numbers_that_have_come_before_are_passed_over(monkeypatch):
    monkeypatch.setattr(exercises, "practice", lambda kind, seed: pr.practice(kind, seed // 2))
    assert [p.seed for p in islice(exercises.different_problems("line", 0), 3)] == [0, 1, 2]


def test_a_class_gets_a_page_each_and_the_teacher_the_same_problems(tmp_path):
    sheet, key = tmp_path / "sheet.html", tmp_path / "key.html"
    assert command("practice", "--count", 3, "--seed", 5, "--output", sheet) == (0, "", "")
    assert command("practice", "--count", 3, "--seed", 5, "--output", key, "--key") == (0, "", "")
    assert re.findall(r"<h1>Problem (\d+)", sheet.read_text("utf-8")) == ["5", "6", "7"]
    assert re.findall(r"<h1>Key to problem (\d+)", key.read_text("utf-8")) == ["5", "6", "7"]
    assert command("practice", "--seed", 6).stdout == f"{pr.practice('line', 6)}\n"


def test_the_key_matches_the_question_when_no_seed_is_given():
    assert command("practice").stdout.startswith("Problem 1:")
    assert command("practice", "--key").stdout.startswith("Key to problem 1:")


@pytest.mark.parametrize("arguments", [("cubic",), (["line"],), ("line", 1.5), ("line", "1")])
def test_a_wrong_kind_or_seed_is_refused(arguments):
    with pytest.raises(pr.RegressionError, match=r"quadratic|whole number"):
        pr.practice(*arguments)


@pytest.mark.parametrize("count", [0, 1001])
def test_the_count_has_limits(count):
    code, _, message = command("practice", "--count", count)
    assert code == 2
    assert "from 1 to 1000" in message


@pytest.mark.parametrize(("kind", "rows"), [("line", 4), ("line", 10), ("quadratic", 6)])
def test_a_class_can_have_problems_of_one_size_and_one_table_of_answers(kind, rows):
    options = "practice", "--kind", kind, "--count", 3, "--rows", rows
    assert command(*options).stdout.count(f"\n{rows} ") >= 3
    title, _, heading, *answers = command(*options, "--answers").stdout.splitlines()
    assert (title, heading.split()[0]) == ("The answers", "problem")
    for seed, *numbers in map(str.split, answers):
        problem = pr.practice(kind, int(seed), rows=rows)
        assert (len(problem.x), list(problem.answers().values())) == (rows, numbers)
    assert len(answers) == 3


def test_a_size_that_cannot_be_worked_by_hand_is_refused():
    with pytest.raises(pr.RegressionError, match="4 to 10 rows"):
        pr.practice("line", 1, rows=50)


def test_a_sheet_has_a_grid_and_asks_what_the_slope_means():
    problem = pr.practice("line", 3)
    assert "what the slope means for weeks and height" in str(problem) and "┼" in str(problem)
    assert "<svg" in problem.render("html")
    grid = problem.render("latex").partition(r"\begin{picture}")[2]
    assert all(f"{{{label}}}" in grid for label in ("weeks", "height", 13, 50))


def test_a_textbooks_letters_are_used_all_through():
    ours, theirs = pr.practice("line", 3), pr.practice("line", 3, letters=("b", "a"))
    assert (theirs.answers()["b"], theirs.answers()["a"]) == ("3.5", "4")
    assert "the slope b and the intercept a of the best line, ŷ = a + b·x" in str(theirs)
    first, second = ("".join(re.findall(r"(?m)^    \w.*", str(own.key))) for own in (ours, theirs))
    assert re.sub(r"\b[ab]\b", lambda letter: "ba"["ab".index(letter[0])], first) == second != first
    assert "b₀ = ȳ − b₁·x̄" in command("explain", "cars", "--letters", "b1", "b0").stdout


@pytest.mark.parametrize(
    "letters", [("a", "a"), ("x", "b"), ("r", "t"), "ab", ("a", "$"), ("a", "b", "c")]
)
def test_letters_that_would_mislead_are_refused(letters):
    with pytest.raises(pr.RegressionError, match="two different letters"):
        pr.practice("line", 3, letters=letters)
