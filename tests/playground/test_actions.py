"""The playground's Python, asked as the page asks it. No browser is needed."""

import base64
import html
import json
import re
from xml.etree import ElementTree

import pytest
from helpers import ROOT
from judge import judge
from playground import EXAMPLES, Playground
from views import message
from work import READING

import pureregress as pr

LINE = "x,y\n1,2\n2,3\n3,5\n4,4\n5,7\n"


class Visitor:
    def __init__(self, text=None, **fields):
        self.playground, self.work, self.view = Playground(), {}, {}
        self.act("start", {"text": text, **fields} if text else {})

    def act(self, *action, gesture=None):
        request = {"action": action, "gesture": gesture, "size": [700, 400]}
        reply = json.loads(self.playground.answer(json.dumps(request)))
        self.work.update(reply.get("changed", {}))
        self.view.update(reply.get("view", {}))
        return reply

    def open(self, name, content):
        self.act("open", name, base64.b64encode(content).decode())

    def press(self, part):
        self.act(*json.loads(html.unescape(re.search('data-act="(.*?)"', self.view[part])[1])))

    def reads(self, part):
        return html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", "", self.view[part]))

    def drawn(self, kind):
        return ElementTree.fromstring(self.view["plot"]).findall(f".//*[@class='{kind}']")


@pytest.mark.parametrize("title", list(EXAMPLES)[:-1])
def test_each_example_is_fitted_and_can_be_dragged(title):
    visitor = Visitor()
    visitor.act("example", title)
    assert "R²" in visitor.reads("readout")
    assert len(visitor.drawn("point")) >= 6


def test_the_first_example_gives_no_warning():
    visitor = Visitor()
    visitor.act("tab", "working")
    assert visitor.view["headline"] == visitor.view["problem"] == ""


def test_two_points_on_an_empty_plot_give_a_line():
    visitor = Visitor("x,y\n")
    visitor.act("add", [200, 300])
    assert "Add two points" in visitor.reads("problem")
    visitor.act("add", [500, 100])
    assert visitor.drawn("best line") and "R² 1" in visitor.reads("readout")


def test_a_point_goes_to_the_pointer_and_the_rest_of_the_table_stays():
    text = ";a;when;note;b\nu;1,5;31.01.2024;p, q;2\nv;2,5;01.02.2024;;3\nw;4;02.02.2024;r;7\n"
    visitor = Visitor(text)
    visitor.act("drag", "1", [300, 200])
    (point,) = visitor.drawn("point chosen")
    assert [float(point.get("cx")), float(point.get("cy"))] == pytest.approx([300, 200], abs=2)
    lines = visitor.work["text"].splitlines()
    assert lines[:2] == [",a,when,note,b", 'u,1.5,2024-01-31,"p, q",2']
    assert lines[3] == "w,4,2024-02-02,r,7"


@pytest.mark.parametrize(("x", "y"), [("2023", "2024"), ("Area (m²)", "Rent in €")])
def test_any_names_survive_a_change_to_the_points(x, y):
    visitor = Visitor(f"{x},{y}\n1,2\n2,5\n3,5\n4,9\n", header="yes", separator=",", chosen="3")
    visitor.act("delete")
    assert len(visitor.drawn("point")) == 3
    assert re.match(f"{re.escape(y)} = .*·{re.escape(x)}R²", visitor.reads("readout"))


def test_choosing_y_for_x_swaps_them():
    visitor = Visitor(LINE)
    visitor.act("edit", {"x": "y"})
    assert visitor.reads("readout").startswith("x = ")


def test_another_table_that_shares_a_name_is_not_fitted_backwards():
    visitor = Visitor(LINE)
    visitor.act("edit", {"text": LINE.replace("x,y", "day,x")})
    assert re.match("x = .*·day", visitor.reads("readout"))


def test_a_point_stays_aside_while_other_lines_are_typed():
    visitor, text = Visitor(LINE, aside="3"), LINE.replace("1,2\n", "0,1\n1,2\n")
    for typed in (text, text + "6,?x", text + "6,8"):
        visitor.act("edit", {"text": typed})
    assert pr.fit([0, 1, 2, 3, 5, 6], [1, 2, 3, 5, 7, 8]).equation in visitor.reads("readout")


def test_the_buttons_follow_the_columns_of_a_formula():
    visitor = Visitor(pr.example("rent").to_csv())
    visitor.act("edit", {"formula": "log(area) ~ walk + district"})
    visitor.act("edit", {"shape": "quadratic"})
    assert re.match("area = .*·walk²", visitor.reads("readout"))


@pytest.mark.parametrize("typed", ["-", ".", "?", "NA"])
def test_half_a_number_to_predict_at_gets_a_note(typed):
    visitor = Visitor(LINE)
    visitor.act("edit", {"at.x": typed})
    assert "cannot take that" in visitor.reads("prediction") and visitor.drawn("point")


def test_a_guess_outlasts_a_look_at_the_fit_and_no_report_gives_that_away():
    visitor = Visitor(LINE, mode="guess", left="3", right="6")
    guess = visitor.reads("readout")
    assert "give the best line away" in visitor.act("report")["refusal"]
    visitor.act("edit", {"mode": ""})
    visitor.act("edit", {"mode": "guess"})
    assert visitor.reads("readout") == guess


def test_a_drag_keeps_the_zeros_of_an_id():
    visitor = Visitor("id,x,y\n007,1,2\n008,2,3\n010,3,7\n", x="x", y="y")
    visitor.act("drag", "1", [300, 200])
    assert "\n007,1,2\n" in visitor.work["text"]


def test_a_whole_drag_is_undone_at_once():
    visitor = Visitor(LINE)
    for a in (200, 250, 300):
        visitor.act("drag", "0", [a, 200], gesture=1)
    assert not visitor.act("undo")["canUndo"]
    assert visitor.work["text"] == LINE


def test_deleting_a_point_leaves_the_same_one_aside():
    visitor = Visitor(LINE, aside="3", chosen="1")
    visitor.act("delete")
    assert pr.fit([1, 3, 5], [2, 5, 7]).equation in visitor.reads("readout")


def test_a_guess_has_its_own_sum_of_squares_and_hides_the_answer():
    visitor = Visitor(LINE, mode="guess", left="4", right="4", **{"at.x": "2"})
    visitor.act("tab", "summary")
    assert visitor.reads("readout") == "y = 4 + 0·xYour Σe²15Least possible2.7"
    assert len(visitor.drawn("guess square")) == 5
    assert not visitor.drawn("best line") and not visitor.view["prediction"]
    assert "1.1" not in visitor.reads("report")
    visitor.press("report")
    assert visitor.drawn("best line") and "y = 0.9 + 1.1·x" in visitor.reads("readout")


def test_a_prediction_is_marked_and_warns_outside_the_data():
    visitor = Visitor(LINE)
    visitor.act("edit", {"at.x": "20"})
    assert "y ≈ 22.9" in visitor.reads("prediction")
    assert "extrapolation" in visitor.reads("prediction")
    assert visitor.drawn("new mark")
    visitor.act("edit", {"at.x": "twenty"})
    assert "cannot take that" in visitor.reads("prediction")


def test_a_suggestion_sets_aside_the_row_that_it_names():
    rows = [f"{x},{2 * x + (x * x % 7) / 5 + 30 * (x == 12)}\n" for x in range(25)]
    visitor = Visitor("x,y\n" + "".join(rows), aside="0 1")
    visitor.act("tab", "checks")
    assert "et aside line 14" in visitor.reads("report")
    visitor.press("report")
    assert visitor.work["aside"] == "0 1 12"
    assert "Set aside: lines 2, 3 and 14." in visitor.act("report")["page"]


def test_a_formula_of_other_columns_moves_the_axes():
    visitor = Visitor("a,b,c\n1,100,2\n2,300,3\n3,200,5\n4,700,4\n")
    visitor.act("edit", {"formula": "a ~ b"})
    assert (visitor.work["x"], visitor.work["y"]) == ("b", "a")
    assert all(0 < float(point.get("cx")) < 700 for point in visitor.drawn("point"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Fix it, or pass --missing "a <b>".', "Fix it, or choose Missing marks: a <b>."),
        ('Pass --decimal "." or ",".', "Choose Decimal mark: point or Decimal mark: comma."),
        ("pass --skip 2 --no-header.", "choose Lines to skip: 2 Header: no."),
        ("--sheet chooses among them", "“Sheet” (under Data) chooses among them"),
        ('"--skip 2" is not a number', '"--skip 2" is not a number'),
    ],
)
def test_a_message_names_the_controls(text, expected):
    assert "".join(ElementTree.fromstring(message(text, "error")).itertext()) == expected


def test_each_setting_that_a_message_names_is_on_the_page():
    page = (ROOT / "docs/playground/index.html").read_text("utf-8")
    for key, (label, _) in READING.items():
        assert re.search(f'>{label} <[^>]*name="{key}"', page)


def test_a_new_table_is_not_read_with_the_old_settings():
    visitor = Visitor("Title\nMore\n" + LINE, skip="2")
    visitor.act("edit", {"text": LINE})
    assert "y = 0.9 + 1.1·x" in visitor.reads("readout")


def test_a_file_in_another_encoding_is_read_once_that_is_chosen():
    visitor = Visitor()
    visitor.open("alt.csv", LINE.replace("x", "größe").encode("cp1252"))
    assert "Encoding" in visitor.reads("problem")
    visitor.act("edit", {"encoding": "cp1252"})
    assert "y = 0.9 + 1.1·größe" in visitor.reads("readout")


@pytest.mark.parametrize(
    "text", ["\n", "1\n2\n3", "x,y\n1,5\n1,6\n", "x,y\n1e308,1e308\n-1e308,3\n0,-1e308\n"]
)
def test_an_awkward_table_gets_a_fit_or_a_reason(text):
    visitor = Visitor(text)
    assert visitor.view["problem"] or visitor.view["readout"]
    assert "failed" not in visitor.view["problem"]


def test_a_link_gives_the_table_and_the_model_and_nothing_else():
    link = Visitor(LINE, shape="quadratic", aside="1").act("link")["link"]
    pupil = Visitor()
    pupil.act("follow", link + "&code=print(1)&file=AAAA&window=x")
    assert pr.fit([1, 3, 4, 5], [2, 5, 4, 7], degree=2).equation in pupil.reads("readout")
    assert "code" not in pupil.work
    pupil.act("undo")
    assert "score" in pupil.reads("readout")


def test_a_link_carries_the_sheet_of_a_workbook(examples):
    teacher, pupil = Visitor(), Visitor()
    teacher.open("rent.xlsx", (examples / "rent.xlsx").read_bytes())
    pupil.act("follow", teacher.act("link")["link"])
    assert "rent = −10.4507 + 21.1468·area" in pupil.reads("readout")


def test_a_large_table_is_refused_a_link():
    assert "too large" in Visitor(LINE + "6,7\n" * 2000).act("link")["refusal"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("def my_line(x, y)\n", "SyntaxError"),
        ("def line(x, y): pass", "no function called my_line"),
        ("def my_line(x, y):\n    return 1 / 0", "See line 2 of your code"),
        ("raise SystemExit", "SystemExit"),
        ("print('a' * 99999)", "It printed:\naaa"),
    ],
)
def test_a_slip_in_code_is_told_in_a_few_lines(code, expected):
    reply = json.loads(judge(code))
    assert expected in reply["verdict"] and len(reply["verdict"]) < 2500
    assert not reply["isRight"]


def test_a_suggested_plot_stands_in_for_the_fit_until_it_is_left():
    visitor = Visitor(LINE)
    visitor.act("edit", {"plot": "residuals", "against": "order"})
    assert "residual" in visitor.reads("plot") and not visitor.drawn("point")
    visitor.press("tools")
    assert len(visitor.drawn("point")) == 5
