"""Both lessons, with every result in hexadecimal, for comparing one Python with another.

python lessons.py ZIPAPP FILE RESPONSE PREDICTOR [FILE RESPONSE PREDICTOR ...]
"""

import sys
import warnings

sys.path.insert(0, sys.argv[1])
import pureregress as pr

warnings.simplefilter("ignore", pr.RegressionWarning)
for path, y, x in zip(*[iter(sys.argv[2:])] * 3):
    table = pr.read_csv(path)
    known = table.dropna(x, y)
    results = [pr.slope(known[x], known[y]), *known.center()[x], *table.describe()[y].values()]
    for formula in (f"{y} ~ {x}", f"{y} ~ poly({x}, 2)"):
        model = pr.lm(formula, table)
        results += [*model.coefficients.values(), *model.standard_errors.values()]
        results += [model.r_squared, pr.r_squared(known[y], model.fitted), *model.predict(table)]
        print(model.summary(), model.explain(), sep="\n")
        print(model.plot().render("text", width=72, height=20, ascii=False, color=False))
    print(*(float(result).hex() for result in results))
