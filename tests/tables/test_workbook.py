"""Workbooks: some built here from XML, some by openpyxl, and some saved by real programs."""

import datetime as dt
import io
import random
import warnings
import zipfile

import pytest
from helpers import command

import pureregress as pr
from pureregress import RegressionError
from pureregress.tables.excel import archive, workbook

ORDINARY = (
    "http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
)
STRICT = (
    "http://purl.oclc.org/ooxml/spreadsheetml/main",
    "http://purl.oclc.org/ooxml/officeDocument/relationships",
)
ONE = "<row><c><v>1</v></c></row>"


def parts_of(sheets, strings="", formats=(), settings="", namespaces=ORDINARY):
    """`sheets` is the XML of the rows of one sheet, or a dict of them. None is a chart."""
    main, links = namespaces
    sheets = sheets if isinstance(sheets, dict) else {"Data": sheets}
    targets = {"strings": "sharedStrings", "styles": "styles"}
    parts, tabs = {}, ""
    for k, (name, rows) in enumerate(sheets.items()):
        targets[f"s{k}"] = "chartsheet" if rows is None else "worksheet"
        parts[f"xl/s{k}.xml"] = (
            f'<worksheet xmlns="{main}"><sheetData>{rows}</sheetData></worksheet>'
        )
        state = "hidden" if name.startswith("_") else "visible"
        tabs += f'<sheet name="{name}" state="{state}" r:id="s{k}"/>'
    listing = "".join(
        f'<Relationship Id="{part}" Type="{links}/{role}" Target="{part}.xml"/>'
        for part, role in targets.items()
    )
    codes = {k: code for k, code in enumerate(formats, 164) if isinstance(code, str)}
    spelled = "".join(f"<numFmt numFmtId='{k}' formatCode='{code}'/>" for k, code in codes.items())
    ids = [0] + [k if k in codes else code for k, code in enumerate(formats, 164)]
    styles = "".join(f'<xf numFmtId="{k}"/>' for k in ids)
    return parts | {
        "xl/workbook.xml": f'<workbook xmlns="{main}" xmlns:r="{links}">{settings}'
        f"<sheets>{tabs}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": f"<Relationships>{listing}</Relationships>",
        "xl/strings.xml": f'<sst xmlns="{main}">{strings}</sst>',
        "xl/styles.xml": f'<styleSheet xmlns="{main}"><numFmts>{spelled}</numFmts>'
        f"<cellXfs>{styles}</cellXfs></styleSheet>",
    }


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return content.getvalue()


def read_sheet(content, name, sheet=None, decimal="."):
    book = workbook.Workbook(archive.Archive(content, name), decimal)
    return book.read(book.tabs_with_cells()[0] if sheet is None else book.tab_called(sheet))


def rows_of(sheet):
    return list(map(list, zip(*sheet.columns)))


def read(sheets, sheet=None, **more):
    return read_sheet(zipped(parts_of(sheets, **more)), "book.xlsx", sheet)


def cells(xml, **more):
    return rows_of(read(f"<row>{xml}</row>", **more))[0]


def test_numbers_but_not_strings_can_be_given_a_decimal_comma():
    content = zipped(parts_of('<row><c><v>1.5</v></c><c t="str"><v>a.b</v></c></row>'))
    assert read_sheet(content, "book.xlsx", decimal=",").columns == [["1,5"], ["a.b"]]


def test_a_number_is_what_excel_shows_at_full_precision():
    stored = ["0.10000000000000001", "0.30000000000000004", "1952.0", "-0", "1.1000000000000001E-5"]
    shown = ["0.1", "0.3", "1952", "0", "1.1e-05"]
    assert cells("".join(f"<c><v>{value}</v></c>" for value in stored)) == shown


def test_strings_may_be_shared_inline_or_rich_and_lose_their_reading_aids():
    strings = (
        "<si><t>東京</t><rPh><t>トウキョウ</t></rPh></si>"
        "<si><r><rPr><b/></rPr><t>a </t></r><r><t>&amp; b</t></r></si>"
    )
    xml = (
        '<c t="s"><v>1</v></c><c t="s"><v>0</v></c>'
        '<c t="inlineStr"><is><t>1_x0009_2_x005F_x0041__xD83D__xDE00_</t></is></c>'
    )
    assert cells(xml, strings=strings) == ["a & b", "東京", "1\t2_x0041_😀"]


def test_formulas_give_their_stored_values_be_they_errors_or_booleans():
    xml = (
        '<c><f>1-1</f><v>0</v></c><c t="e"><f>1/0</f><v>#DIV/0!</v></c><c t="b"><v>1</v></c>'
        '<c t="b"><f>1=2</f><v>0</v></c><c t="str"><f>"a"</f><v>a</v></c>'
        '<c t="str"><f>""</f><v/></c>'
    )
    found = read(f"<row>{xml}</row>")
    assert (rows_of(found), found.notices) == ([["0", "#DIV/0!", "TRUE", "FALSE", "a"]], [])


@pytest.mark.parametrize("stored", ["", "<v/>", "<v>0</v>"])
def test_a_formula_that_was_never_calculated_is_missing_and_said_to_be(stored):
    rows = "<row><c><v>0</v></c><c><v>2</v></c></row>"
    rows += f"<row><c><v>3</v></c><c><f>A2</f>{stored}</c></row>"
    found = read(rows, settings='<calcPr fullCalcOnLoad="1"/>')
    assert rows_of(found) == [["0", "2"], ["3", ""]]
    assert [notice.kind for notice in found.notices] == ["formulas without values"]
    assert "(row 2)" in found.notices[0].message


@pytest.mark.parametrize(
    ("code", "stored", "shown"),
    [
        (14, 45322, "2024-01-31"),
        (22, 42488.479166666664, "2016-04-28 11:30:00"),
        (22, 45322.99999999999, "2024-02-01"),
        (14, 59, "1900-02-28"),
        (14, 60, "1900-02-29"),
        (14, 61, "1900-03-01"),
        (14, 1e300, "1e+300"),
        (31, 45322, "2024-01-31"),
        (20, 0.354166666666667, "08:30:00"),
        (20, 1.25, "30:00:00"),
        (20, 45322.25, "2024-01-31 06:00:00"),
        (46, 100.5, "2412:00:00"),
        ("mm:ss.000", 83.4 / 86400, "00:01:23.400"),
        ("[$-411]yyyy\\年m\\月;@", 45322, "2024-01-31"),
        ("mmm", 45322, "2024-01-31"),
        ('0.0 "days"', 45322, "45322"),
        ("[Red]General\\ \\m", 3, "3"),
        ("#,##0.00 [$USD]", 3, "3"),
        ("0%", 0.25, "25%"),
        (10, 0.07, "7%"),
        ('0"%"', 7, "7"),
    ],
)
def test_the_format_says_whether_a_number_is_a_date(code, stored, shown):
    assert cells(f'<c s="1"><v>{stored}</v></c>', formats=[code]) == [shown]


def test_dates_may_count_from_1904():
    xml = '<c s="1"><v>43860</v></c><c s="1"><v>0</v></c><c s="2"><v>0.5</v></c>'
    found = cells(xml, formats=[14, 20], settings='<workbookPr date1904="true"/>')
    assert found == ["2024-01-31", "1904-01-01", "12:00:00"]


def test_a_strict_workbook_has_other_namespaces_and_iso_dates():
    xml = (
        '<c t="s"><v>0</v></c><c t="d"><v>2024-01-31T08:29:59.99999999999</v></c>'
        '<c t="d"><v>2024-01-31T00:00:00Z</v></c><c t="d"><v>13:45:00.000000000002575</v></c>'
    )
    found = cells(xml, strings="<si><t>a</t></si>", namespaces=STRICT)
    assert found == ["a", "2024-01-31 08:30:00", "2024-01-31", "13:45:00"]


def test_tags_may_have_a_prefix_and_paths_may_be_spelled_loosely():
    parts = parts_of("")
    del parts["xl/s0.xml"]
    listing = "xl/_rels/workbook.xml.rels"
    parts[listing] = parts[listing].replace("s0.xml", "/xl/../xl/s0.xml")
    parts["xl\\S0.xml"] = (
        f'<x:worksheet xmlns:x="{ORDINARY[0]}"><x:sheetData>\n<x:row> <x:c><x:v> 7 </x:v></x:c>'
        "</x:row></x:sheetData></x:worksheet>"
    ).encode("utf-16")
    assert read_sheet(zipped(parts), "book.xlsx").columns == [["7"]]


def test_a_row_or_cell_with_no_address_follows_the_one_before():
    found = read(
        '<row r="3"><c r="B3"><v>1</v></c><c/><c><v>2</v></c></row><row/>'
        "<row><c/><c><v>3</v></c><c><v>4</v></c></row>"
    )
    assert (found.numbers, rows_of(found)) == ([3, 5], [["1", "", "2"], ["3", "4", ""]])


def test_a_stray_cell_far_away_costs_one_row_and_one_column():
    found = read(ONE + '<row r="1048576"><c r="XFD1048576"><v>9</v></c></row>')
    assert (found.numbers, rows_of(found)) == ([1, 1048576], [["1", ""], ["", "9"]])


def test_hidden_rows_are_read_and_said_to_be():
    found = read(ONE + '<row hidden="1"><c><v>2</v></c></row>')
    assert (len(found.numbers), [notice.kind for notice in found.notices]) == (2, ["hidden rows"])


BOOK = {"_old": ONE, "Chart": None, "Blank": "<row><c s='1'/></row>", "2": ONE, "May": ONE}


def test_the_default_is_the_first_visible_sheet_with_cells_and_the_others_are_named():
    def notices(sheets):
        return pr.read_excel(io.BytesIO(zipped(parts_of(sheets))))._dataset.notices([])

    assert [notice.message for notice in notices(BOOK)] == [
        'the file: sheet "2" was read. For the other one, pass --sheet "May".'
    ]
    assert notices({"Sheet1": ONE, "Sheet2": "", "_lists": ONE}) == []


@pytest.mark.parametrize(
    ("asked", "name"),
    [("May", "May"), ("may ", "May"), (4, "May"), ("4", "May"), ("2", "2"), ("_old", "_old")],
)
def test_a_sheet_is_chosen_by_name_or_by_its_place_among_the_visible_tabs(asked, name):
    found = read(BOOK, asked)
    assert (found.name, found.notices) == (name, [])


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("June", r'no sheet "June".*"_old" \(hidden\), "Chart", "Blank", "2" and "May"'),
        (0, "counting from 1"),
        (True, 'no sheet "True"'),
        (1, '"Chart" is a chart'),
        (2, '"Blank" has no values'),
    ],
)
def test_a_sheet_that_cannot_be_read_is_refused_with_the_choices(asked, message):
    with pytest.raises(RegressionError, match=message):
        read(BOOK, asked)


def test_a_workbook_that_shows_no_cells_names_its_hidden_sheets():
    with pytest.raises(RegressionError, match=r'"_data" \(hidden\)'):
        read({"Chart": None, "_data": ONE})


OLD_OFFICE = b"\xd0\xcf\x11\xe0" + bytes(500)
BINARY = (
    '<Relationships><Relationship Type="/officeDocument" Target="xl/workbook.bin"/></Relationships>'
)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (OLD_OFFICE, r"old kind \(\.xls\)"),
        (OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password"),
        (zipped({"mimetype": "", "content.xml": ""}), r"\.ods"),
        (zipped({"_rels/.rels": BINARY}), r"\.xlsb"),
        (zipped({"data.csv": "x,y"}), "not an Excel workbook"),
        (zipped(parts_of(ONE))[:-30], "damaged"),
        (zipped(parts_of(ONE) | {"xl/s0.xml": ""}), "damaged"),
        (zipped(parts_of("<row>")), "damaged"),
        (zipped(parts_of(ONE + "<row><c t='s'><v>5</v></c></row>")), "damaged.*near row 2"),
        (zipped(parts_of("<row><c><v>1,5</v></c></row>")), "damaged"),
        (zipped(parts_of(ONE + "<row r='1'/>")), "damaged"),
        (zipped(parts_of(ONE + "<row r='1048577'/>")), "damaged"),
        (zipped(parts_of(ONE), zipfile.ZIP_STORED).replace(b"<v>1", b"<v>2"), "damaged"),
    ],
    ids=range(13),
)
def test_other_formats_and_damaged_files_are_refused(content, message):
    with pytest.raises(RegressionError, match=f"book.xlsx .*{message}"):
        read_sheet(content, "book.xlsx")


def test_a_changed_byte_gives_the_same_table_or_a_clear_error():
    content, choose = zipped(parts_of(ONE)), random.Random(1)
    for at in range(len(content)):
        changed = content[:at] + bytes([choose.randrange(256)]) + content[at + 1 :]
        try:
            assert read_sheet(changed, "book.xlsx").columns == [["1"]]
        except RegressionError as error:
            assert str(error).startswith("book.xlsx")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("padding", [0, 100_000])
def test_entities_are_never_expanded(encoding, padding):
    parts = parts_of("<row><c><v>&a;</v></c></row>")
    opening = " " * padding + '<!DOCTYPE worksheet [<!ENTITY a "1">]>'
    parts["xl/s0.xml"] = (opening + parts["xl/s0.xml"]).encode(encoding)
    with pytest.raises(RegressionError, match="damaged"):
        read_sheet(zipped(parts), "book.xlsx")


@pytest.mark.parametrize(
    ("module", "limit", "rows", "message"),
    [
        (archive, "MAX_UNPACKED_BYTES", ONE * 1000, "to unpack"),
        (archive, "MAX_BYTES_HELD", f"<row>{'<c/>' * 9000}</row>", "in one piece"),
        (workbook, "MAX_UNPACKED_BYTES", "<row><c t='s'><v>0</v></c></row>" * 30, "of text"),
        (workbook, "MAX_CELLS", ONE * 200 + f"<row>{'<c><v>1</v></c>' * 200}</row>", "cells"),
        (workbook, "MAX_CELLS", f"<row>{'<c/>' * 200}</row>" * 101, "cells"),
    ],
    ids=range(5),
)
def test_a_workbook_past_a_limit_is_refused(monkeypatch, module, limit, rows, message):
    monkeypatch.setattr(module, limit, 20_000)
    with pytest.raises(RegressionError, match=f"{message}.*the limit"):
        read(rows, strings=f"<si><t>{'a' * 1000}</t></si>")


def test_the_command_fits_a_workbook_as_it_does_the_csv(examples):
    words = "rent ~ area + district", "--json"
    expected = command("fit", examples / "rent.csv", *words)
    assert command("fit", examples / "rent.xlsx", "--sheet", "Rents", *words) == expected


def test_text_from_a_workbook_stays_text_in_csv_that_excel_can_open(tmp_path):
    rows = "".join(
        f'<row><c t="str"><v>{text}</v></c><c t="{kind}"><v>{value}</v></c></row>'
        for text, kind, value in [("名", "str", "x"), ("=1+1", "n", -1.5), ("b", "n", 2)]
    )
    pr.read_excel(io.BytesIO(zipped(parts_of(rows)))).to_csv(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == "名,x\n'=1+1,-1.5\nb,2\n".encode("utf-8-sig")


def assert_same_as_openpyxl(content):
    openpyxl = pytest.importorskip("openpyxl")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        book = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
    for sheet in book.worksheets:
        filled = {
            (cell.row, cell.column): as_text(cell.value)
            for row in sheet.iter_rows()
            for cell in row
            if cell.value is not None and str(cell.value).strip()
        }
        if filled:
            numbers, columns = (sorted(set(places)) for places in zip(*filled))
            expected = [[filled.get((n, k), "") for k in columns] for n in numbers]
            found = read_sheet(content, "book.xlsx", sheet.title)
            assert found.numbers == numbers
            for row, expected_row in zip(rows_of(found), expected):
                assert row == expected_row


def as_text(value):
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, (int, float)):
        return f"{value:.15g}"
    if isinstance(value, (dt.datetime, dt.time)):
        return str(value).removesuffix(" 00:00:00").removesuffix("000")
    return value


def test_workbooks_from_real_programs_read_as_in_openpyxl(reference_data):
    paths = sorted((reference_data / "workbooks").glob("*.xlsx"))
    assert paths
    for path in paths:
        assert_same_as_openpyxl(path.read_bytes())


@pytest.mark.parametrize("epoch", [dt.datetime(1899, 12, 30), dt.datetime(1904, 1, 1)])
@pytest.mark.parametrize("iso_dates", [False, True])
def test_random_workbooks_read_as_in_openpyxl(epoch, iso_dates):
    book = pytest.importorskip("openpyxl").Workbook(iso_dates=iso_dates)
    book.epoch, choose = epoch, random.Random(2)
    for place in choose.sample(range(2700), 600):
        moment = dt.datetime(1905, 1, 1) + dt.timedelta(milliseconds=choose.randrange(5 * 10**12))
        number = choose.gauss(0, 1) * 10 ** choose.randint(-20, 20)
        text = "".join(choose.choices("a 豚<&\n'", k=4))
        values = [moment, moment.time(), number, choose.randrange(99), text, True, "#N/A"]
        book.active.cell(1 + place // 30, 1 + place % 30, choose.choice(values))
    content = io.BytesIO()
    book.save(content)
    assert_same_as_openpyxl(content.getvalue())


def sheet_xml(*rows):
    """A cell is a number, text, None, or a formula and its value."""

    def cell(value):
        if isinstance(value, tuple):
            return (
                f"<c>{value[0] if '<' in value[0] else f'<f>{value[0]}</f>'}<v>{value[1]}</v></c>"
            )
        if isinstance(value, str):
            return value if value.startswith("<") else f'<c t="str"><v>{value}</v></c>'
        return "<c/>" if value is None else f"<c><v>{value}</v></c>"

    return "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)


def table_of(parts, **options):
    return pr.read_excel(io.BytesIO(zipped(parts)), **options)


DATA = [["x", "y"], [1, 2], [2, 3], [3, 7]]
SHARED = '<f t="shared" si="0">SUM(A2:A4)</f>', '<f t="shared" si="0"/>'


@pytest.mark.parametrize(
    ("last", "size"),
    [
        ([("SUM(A2:A4)", 6), ("ROUND(AVERAGE($B$2:$B$4),1)", 4)], 3),
        ([(SHARED[0], 6), (SHARED[1], 12)], 3),
        ([9, ("_xlfn.STDEV.S(B2:B4)", 2.6)], 3),
        ([("SLOPE(B2:B4,A2:A4)", 2.5), ("INTERCEPT(B2:B4,A2:A4)", -1)], 3),
        ([4, ("AVERAGE(B3:B4)", 5)], 4),
        ([4, ("SLOPE(E2:E4,$D$2:$D$4)", 5)], 4),
        ([("MAX(A$2:A4)+1", 4), 8], 4),
        ([4, ("SUM(A2:A4)", 6)], 4),
        ([4, 8, ("SUM(C2:C4)", 0)], 4),
    ],
)
@pytest.mark.parametrize("columns", [[], ["x", "y"]])
def test_a_row_that_sums_up_the_cells_above_it_is_a_total(last, size, columns):
    assert len(table_of(parts_of(sheet_xml(*DATA, last)), columns=columns)) == size


def test_a_summary_may_stand_above_its_rows_or_be_made_of_other_summaries():
    means, spreads = ([(f"{f}({c}3:{c}5)", 2) for c in "AB"] for f in ("AVERAGE", "STDEV"))
    ratios = [(f"{c}6/{c}2*100", 100) for c in "AB"]
    parts = parts_of(sheet_xml(DATA[0], means, *DATA[1:], spreads, ratios))
    assert table_of(parts)["y"] == [2, 3, 7]


def test_a_statistic_that_fills_a_gap_or_is_of_another_table_is_data():
    filled = sheet_xml(*DATA, [4, ("AVERAGE(B2:B4)", 4)], [5, 9])
    assert table_of(parts_of(filled))["y"] == [2, 3, 7, 4, 9]
    means = [[("MAX(A2:A4)", 3), ("AVERAGE(B2:B4)", 4)], [5, 6], [6, 8]]
    below = sheet_xml(*DATA, [], ["u", "v"], *means)
    assert table_of(parts_of(below), columns=["u", "v"])["v"] == [4, 6, 8]


def test_a_formula_with_no_text_does_not_take_after_the_one_before():
    total, spilled = [("SUM(A2:A4)", 6), ("SUM(B2:B4)", 12)], '<f ca="1"/>'
    sheet = sheet_xml(*DATA, total, [(spilled, 4), (spilled, 8)], [5, 9])
    assert table_of(parts_of(sheet))["y"] == [2, 3, 7, 8, 9]


def test_the_total_row_of_a_table_is_a_total_and_merged_cells_hold_their_value():
    parts = parts_of(sheet_xml(["x", "y"], [1, 2], [None, 3], [3, 7], [4, 9]))
    merged = '<mergeCells><mergeCell ref="A2:A3"/></mergeCells></worksheet>'
    parts["xl/s0.xml"] = parts["xl/s0.xml"].replace("</worksheet>", merged)
    link = '<Relationship Id="t" Type="/table" Target="t.xml"/>'
    parts["xl/_rels/s0.xml.rels"] = f"<Relationships>{link}</Relationships>"
    assert table_of(parts | {"xl/t.xml": '<table ref="A1:B5"/>'})["x"] == [1, 1, 3, 4]
    parts["xl/t.xml"] = '<table ref="A1:B5" totalsRowCount="1"/>'
    assert table_of(parts)["x"] == [1, 1, 3]
    assert table_of(parts, lines="1-5")["x"] == [1, 1, 3, 4]


def test_errors_and_blanks_are_missing_and_a_zero_among_results_is_real():
    rows = [[4, '<c t="e"><v>#ДЕЛ/0!</v></c>'], [5, ("A2-1", 0)], [6, ("A2", 1)], [" ", None]]
    found = table_of(parts_of(sheet_xml(*DATA, *rows), settings='<calcPr fullCalcOnLoad="1"/>'))
    assert (len(found), found.dropna()["y"]) == (6, [2, 3, 7, 0, 1])


def test_a_number_that_is_text_is_read_as_in_a_text_file():
    parts = parts_of(sheet_xml(*DATA, [4, "1.230"]))
    with pytest.raises(RegressionError, match='If it means 1230, pass --decimal ","'):
        table_of(parts)["y"]
    assert table_of(parts, decimal=",")["y"][-1] == 1230
    assert table_of(parts_of(sheet_xml(*DATA, [4, 1.234])))["y"][-1] == 1.234
    assert table_of(parts_of(sheet_xml(["y"], ["1,5"], ["2,25"])))["y"] == [1.5, 2.25]


def test_a_percentage_is_as_it_is_shown_and_mixes_with_no_plain_number():
    rows = [["y"], ['<c s="1"><v>0.15</v></c>'], ['<c s="1"><v>1.2</v></c>']]
    assert table_of(parts_of(sheet_xml(*rows), formats=[9]))["y"] == [15, 120]
    with pytest.raises(RegressionError, match="share or a percentage"):
        table_of(parts_of(sheet_xml(*rows, [1.3]), formats=[9]))["y"]


def test_the_names_choose_the_sheet_and_the_block_on_it(tmp_path):
    beside = [["Note", None, *row, None, "Total", 9] for row in DATA]
    sheets = {"Results": sheet_xml(["Intercept", 1], ["x", 2]), "Data": sheet_xml(*beside)}
    with pytest.warns(pr.RegressionWarning) as caught:
        found = table_of(parts_of(sheets), columns=["x", "y"])
    assert (found.columns, found["y"]) == (["x", "y"], [2, 3, 7])
    assert 'sheet "Data" was read' in str(caught[0].message)
    assert "columns C to D" in str(caught[1].message)
    path = tmp_path / "book.xlsx"
    path.write_bytes(zipped(parts_of({"First": sheet_xml(*DATA[:2]), **sheets})))
    assert 'If that was meant, pass --sheet "Data"' in command("fit", path, "y ~ x").stderr


def test_too_many_cells_are_refused_before_any_is_parsed(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_CELLS", 100)
    with pytest.raises(RegressionError, match="more than 100 cells"):
        read("<row r='0'/>" + ONE * 101)
