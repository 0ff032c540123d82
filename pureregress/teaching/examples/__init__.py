"""Small tables that come with the package, so that there is always something to try."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

from ...document.wording import listed
from ...errors import RegressionError

if TYPE_CHECKING:
    from ...tables.table import Table

NAMES = ["anscombe", "cars", "flats", "Formaldehyde", "rent"]


def example(name: str) -> Table:
    """One of the example tables.

    anscombe      Four pairs with the same line. F. J. Anscombe (1973), "Graphs in statistical
                  analysis", The American Statistician 27.
    cars          Speed (mph) and stopping distance (ft). M. Ezekiel (1930), Methods of
                  Correlation Analysis.
    Formaldehyde  Carbohydrate (ml) and optical density. N. A. Bennett and N. L. Franklin (1954),
                  Statistical Analysis in Chemistry and the Chemical Industry.
    rent          The area (m²), walk to the station (minutes), district and rent of 40 flats.
                  It is synthetic.
    flats         Four more such flats, whose rent is to be predicted.

    The first three are as R ships them in its `datasets` package.

    >>> example("cars").columns
    ['speed', 'dist']
    """
    from ...tables.table import read_csv  # The command wants only the bytes, and no `Table`.

    content = example_bytes(str(name))
    if content is None:
        names = listed([f'"{known}"' for known in NAMES], conjunction="or")
        raise RegressionError(f"There is no example called {name!r}. Choose {names}.")
    file = io.BytesIO(content)
    file.name = f"the example {name}"
    return read_csv(file)


# The example tables as bytes, from a folder or from inside the single file alike.


def example_bytes(name: str) -> bytes | None:
    """The table called "cars" or "cars.csv", in any case; or None if no example is called so."""
    import pkgutil

    for known in NAMES:
        if known.lower() == name.lower().removesuffix(".csv"):
            return pkgutil.get_data(__package__, f"{known}.csv")
    return None
