"""The labels that give a total away, or another row of statistics."""

from __future__ import annotations

from functools import lru_cache

from ...characters import folded

TOTAL, LIKE_A_TOTAL, STATISTIC = "total", "like a total", "statistic"

_TOTALS = frozenset(
    """total totals totaal totale totales totali totalt totaux subtotal subtotals summe gesamt
    gesamtsumme gesamtergebnis zwischensumme insgesamt ogółem razem celkem spolu összesen yhteensä
    toplam ukupno jumlah tổng итого всего разом всього σύνολο ∑ 合計 総計 総数 小計 計 合计 总计
    小计 總計 합계 총계 소계 รวม कुल المجموع الإجمالي""".split()  # noqa: SIM905
)
# These are also the names of seasons, ratings and people.
_SUMS = frozenset("sum sums summa somma somme suma soma сумма ergebnis σ all overall".split())  # noqa: SIM905
_MEANS = frozenset(
    "mean average avg mittelwert durchschnitt moyenne promedio среднее 平均 평균 均".split()  # noqa: SIM905
)
_STATISTICS = frozenset(
    "median min minimum max maximum count n sd std stdev stddev slope intercept r2".split()  # noqa: SIM905
)
_LABELS = _TOTALS | _SUMS | _MEANS | (_STATISTICS - {"n"})
_STARTS_OF_TOTALS = frozenset(word[:4] for word in _TOTALS)
_LETTERS = frozenset("".join(_STARTS_OF_TOTALS))
_PUNCTUATION = str.maketrans("-_:.*", "     ")


def may_hold_total(text: str) -> bool:
    """A quick look at many cells at once, which does not even split them."""
    text = text.casefold()
    letters = set(filter(text.__contains__, _LETTERS))  # A letter is found far faster than a word.
    return any(start in text for start in filter(letters.issuperset, _STARTS_OF_TOTALS))


def may_hold_label(text: str) -> bool:
    """A quick look at many cells at once, for any word that `label_of` knows."""
    spaced = bytes.maketrans(b"-_:.*(", b"      ")
    letters = text.encode(errors="replace").translate(spaced, b"0123456789")
    return not _LABELS.isdisjoint(letters.decode().casefold().split())


@lru_cache(maxsize=4096)
def label_of(cell: str, above: str = "") -> str | None:
    """What a cell makes of its row. "East total" is a total if the cell above is "East".

    >>> label_of("Grand Total:"), label_of("Total Recall"), label_of("Max"), label_of("Totem")
    ('total', 'like a total', 'statistic', None)
    """
    words = _words(cell)
    if not words:
        return None
    known = {"grand", "sub", "sous", "général", "general", *_words(above)}
    whole = "".join(words)
    if whole in _TOTALS or (_TOTALS.intersection(words) and set(words) - known <= _TOTALS):
        return TOTAL
    is_all = words[0] == "all" and len(cell.split()) == 2 and whole.endswith("s")  # "All ages"
    if is_all or words[0] in _TOTALS or words[-1] in _TOTALS | _MEANS or whole in _SUMS | _MEANS:
        return LIKE_A_TOTAL
    return STATISTIC if whole in _STATISTICS else None


def _words(cell: str) -> list[str]:
    return folded(cell[:80]).partition("(")[0].translate(_PUNCTUATION).split()
