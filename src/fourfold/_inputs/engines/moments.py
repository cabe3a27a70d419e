"""The exact moments of a value per case, worked out inside an engine.

Ranks need no sort of all rows. The engine ranks within each cell of the grid, and the cells above, whose totals are
known, give the offset. A running sum of terms is split likewise, and its offset is added to the cell's moments here.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement

import narwhals as nw
import numpy as np

from fourfold._core.arrays import Array
from fourfold._inputs.engines.grid import Grid
from fourfold._inputs.engines.scored import Scored
from fourfold._inputs.engines.table import Frame, changed, number, only_where
from fourfold._summaries.ladder import tail_sums
from fourfold._summaries.moments import Moments
from fourfold._summaries.remote import Ask, Part, Standing, Terms

# Columns are named for the class: w0 is the weight of the positives and w1 of the negatives, as in `Moments`.
_CLASSES = (0, 1)


def moments_of(scored: Scored, grid: Grid, wanted: Sequence[tuple[Part, Ask]]) -> dict[tuple[Part, Ask], Moments]:
    """Each formula is worked out for every part in one query, with that part's own numbers."""
    parts = list(dict.fromkeys(part for part, _ in wanted))
    slots: dict[tuple[object, int], dict[Part, Ask]] = {}
    seen = Counter[tuple[Part, object]]()
    for part, ask in dict.fromkeys(wanted):
        slots.setdefault((ask.formula, seen[part, ask.formula]), {})[part] = ask
        seen[part, ask.formula] += 1
    asks = [[slot.get(part, next(iter(slot.values()))) for part in parts] for slot in slots.values()]
    found = _Query(scored, grid, parts, asks).moments()
    return {(part, each[p]): found[k][p] for k, each in enumerate(asks) for p, part in enumerate(parts)}


class _Query:
    """Its columns have a weight `w` and a squared weight `q` by class; and by formula and class, as in `u2_0`, a value
    `u` and any running term `r`."""

    def __init__(self, scored: Scored, grid: Grid, parts: Sequence[Part], asks: Sequence[Sequence[Ask]]) -> None:
        """`asks` has a row for each formula, with an entry for each part."""
        self.scored, self.grid, self.table, self.parts, self.asks = scored, grid, scored.tallier.table, parts, asks
        self.weighted = any(part.weighted for part in parts)
        self.totals = np.array([self._cell_totals(part) for part in parts])
        """By part, class and cell."""
        self.filled = np.nonzero(self.totals.any(1))
        # A key that is the same on every row would only cost time.
        self.part = ["part"] * (grid.rows.group is not None)
        self.bucket = [*self.part, "cell"]
        self.weights = [f"{name}{c}" for name in ("wq" if self.weighted else "w") for c in _CLASSES]
        self.rows = self._rows()
        self.values, self.running = self._values()

    def _cell_totals(self, part: Part) -> Array:
        rows, cell = self.grid.rows, self.grid.cell
        weights = (rows.design.totals() if part.weighted else rows.design.case_counts()) * self.grid.within(part.groups)
        return np.array([np.bincount(cell, weights * (rows.truth == 1 - c)) for c in _CLASSES])

    def _rows(self) -> Frame:
        """Each row once for each part that holds it, with its `weights`."""
        rows = self.scored.frame
        cases = nw.col("cases" if "cases" in self.scored.tallier.sums else "repeats").cast(nw.Float64)
        sums = {"w": nw.col("weights"), "q": nw.col("squares")} if self.weighted else {"w": cases}
        if self.part:
            pairs = [(group, p, part.weighted) for p, part in enumerate(self.parts) for group in part.groups]
            members = dict(zip(("group", "part", "weighted"), np.transpose(pairs), strict=True))
            rows = rows.join(self.table.small(members), on="group")
            if self.weighted:
                sums = {name: nw.when(nw.col("weighted") == 1).then(e).otherwise(cases) for name, e in sums.items()}
        columns = {f"{name}{c}": only_where(nw.col("truth") == 1 - c, sums[name]) for name in sums for c in _CLASSES}
        return rows.select(*self.part, "score", *["cluster"] * self.scored.clustered, **columns)

    def _by_bucket(self, columns: dict[str, Array]) -> Frame:
        """A table to join, from arrays by part and cell."""
        keys = dict(zip(("part", "cell"), self.filled, strict=True))
        values = {name: np.broadcast_to(each, self.totals[:, 0].shape)[self.filled] for name, each in columns.items()}
        return self.table.small({name: keys[name] for name in self.bucket} | values)

    def _from_top(self, name: str) -> nw.Expr:
        return nw.col(name).cum_sum(reverse=not self.scored.lower).over(*self.bucket, order_by="score")

    def _with_numbers(self, scores: Frame) -> tuple[Frame, list[list[nw.Expr]]]:
        """For each formula, its numbers: constants, or with several parts, columns that are joined to the scores."""
        if len(self.parts) == 1:
            return scores, [[number(each) for each in ask.numbers] for (ask,) in self.asks]
        given = [
            {f"n{k}_{j}": each for j, each in enumerate(np.array([ask.numbers for ask in asks], float).T)}
            for k, asks in enumerate(self.asks)
        ]
        columns = {"part": np.arange(len(self.parts))} | {name: each[name] for each in given for name in each}
        return scores.join(self.table.small(columns), on="part"), [[*map(nw.col, each)] for each in given]

    def _values(self) -> tuple[Frame, list[str]]:
        """Each distinct score with its values, but for the offsets of running sums; and which values have those."""
        scores, ranks = self.rows, any(each[0].ranked for each in self.asks)
        if ranks or self.scored.clustered:
            scores = scores.group_by(*self.part, "score").agg(nw.col(*self.weights).sum())
        assert self.grid.cells is not None
        scores = scores.with_columns(cell=self.grid.cells.of(self.scored.rising))
        if ranks:
            scores = scores.with_columns(**{f"within{c}": self._from_top(f"w{c}") for c in _CLASSES})
            above = {f"above{c}": tail_sums(self.totals[:, c])[:, 1:] for c in _CLASSES}
            scores = scores.join(self._by_bucket(above), on=self.bucket)
        scores, numbers = self._with_numbers(scores)
        tp, fp = (nw.col(f"within{c}") + nw.col(f"above{c}") for c in _CLASSES)
        standing, risk = Standing(nw.col("w0"), nw.col("w1"), tp, fp), nw.col("score").cast(nw.Float64)
        own, running = dict[str, nw.Expr](), dict[str, nw.Expr]()
        for k, (ask, *_) in enumerate(self.asks):
            if ask.ranked:
                terms = ask.formula(standing, *numbers[k])
            else:
                terms = Terms((ask.formula(risk, 1, *numbers[k]), ask.formula(risk, 0, *numbers[k])))
            own |= {f"{k}_{c}": terms.own[c] for c in _CLASSES}
            running |= {f"{k}_{c}": each for c, each in enumerate(terms.running or ())}
        if running:
            # The sum up to a score is the cell's total less the sum above it, and so the order stays the same.
            scores = scores.with_columns(**{f"r{name}": each for name, each in running.items()})
            scores = scores.with_columns(**{f"top{name}": self._from_top(f"r{name}") for name in running})
            own |= {name: own[name] + (nw.col(f"r{name}") - nw.col(f"top{name}")) for name in running}
        values = {f"u{name}": only_where(nw.col(f"w{name[-1]}") > 0, each) for name, each in own.items()}
        kept = *self.bucket, "score", *self.weights, *(f"r{name}" for name in running)
        return scores.select(*kept, **values), list(running)

    def moments(self) -> list[list[Moments]]:
        """By formula and part."""
        names = [f"{k}_{c}" for k in range(len(self.asks)) for c in _CLASSES]
        square = "q" if self.weighted else "w"
        columns = {name: nw.col(name) for name in (*self.weights, *(f"r{name}" for name in self.running))}
        for name in names:
            value, c = nw.col(f"u{name}"), name[-1]
            columns |= {f"{w}u{name}": nw.col(f"{w}{c}") * value for w in ("w", square)}
            columns[f"uu{name}"] = nw.col(f"{square}{c}") * value * value
        sums = self._added(self.values, self.bucket, columns, self.totals[:, 0].shape)
        if not np.allclose(np.stack([sums["w0"], sums["w1"]], 1), self.totals, rtol=1e-7, atol=0):
            raise changed()
        shifts = {name: np.cumsum(sums[f"r{name}"], 1) for name in self.running}
        found = []
        for name in names:
            c, shift = name[-1], shifts.get(name, 0)
            w, q = sums[f"w{c}"], sums[square + c]
            wu, qu, uu = (sums[f"{each}u{name}"] for each in ("w", square, "u"))
            with np.errstate(invalid="ignore"):
                moved = uu + shift * (2 * qu + shift * q) if name in shifts else uu
                found.append([each.sum(1) for each in (w, wu + shift * w, q, qu + shift * q, moved)])
        by_class = np.reshape(found, (len(self.asks), 2, 5, -1)).transpose(0, 3, 1, 2)
        units, products = self._clusters(names, shifts) if self.scored.clustered else self._cases()
        return [
            [
                Moments(
                    units[p, :2], units[p, 2], each[:, :2], each[:, 2:], None if products is None else products[k, p]
                )
                for p, each in enumerate(by_part)
            ]
            for k, by_part in enumerate(by_class)
        ]

    def _cases(self) -> tuple[Array, None]:
        rows = self.grid.rows
        counts = (rows.design.case_counts() * self.grid.within(part.groups) for part in self.parts)
        cases = np.array([np.bincount(rows.truth, each, 2)[::-1] for each in counts])
        return np.column_stack([cases, cases.sum(1)]), None

    def _clusters(self, names: Sequence[str], shifts: dict[str, Array]) -> tuple[Array, Array]:
        """By part, the clusters with a positive, a negative and either; and by formula and part, the products."""
        values = self.values
        if shifts:
            values = values.join(self._by_bucket({f"shift{n}": each for n, each in shifts.items()}), on=self.bucket)
            values = values.with_columns(**{f"u{n}": nw.col(f"u{n}") + nw.col(f"shift{n}") for n in shifts})
        keys = [*self.part, "score"]
        rows = self.rows.join(values.select(*keys, *(f"u{name}" for name in names)), on=keys)
        own = {f"u{n}": only_where(nw.col(f"w{n[-1]}") > 0, nw.col(f"w{n[-1]}") * nw.col(f"u{n}")) for n in names}
        clusters = rows.with_columns(**own).group_by(*self.part, "cluster").agg(nw.col("w0", "w1", *own).sum())
        one = nw.lit(1.0, nw.Float64)
        columns = {f"units{c}": only_where(nw.col(f"w{c}") > 0, one) for c in _CLASSES} | {"units2": one}
        vectors = [("w0", f"u{k}_0", "w1", f"u{k}_1") for k in range(len(self.asks))]
        for vector in vectors:
            columns |= {_pair(a, b): nw.col(a) * nw.col(b) for a, b in combinations_with_replacement(vector, 2)}
        sums = self._added(clusters, self.part, columns, (len(self.parts),))
        products = np.array([[[sums[_pair(a, b)] for b in vector] for a in vector] for vector in vectors])
        return np.transpose([sums[f"units{c}"] for c in range(3)]), products.transpose(0, 3, 1, 2)

    def _added(
        self, rows: Frame, keys: Sequence[str], columns: dict[str, nw.Expr], shape: tuple[int, ...]
    ) -> dict[str, Array]:
        """The columns' sums, as arrays by part and any further key."""
        rows, sums = rows.select(*keys, **columns), nw.col(*columns).sum()
        found = self.table.fetch(rows.group_by(*keys).agg(sums) if keys else rows.select(sums))
        size = len(found[next(iter(columns))])
        places = tuple(np.array(found.get(key, [0] * size), np.intp) for key in ("part", "cell")[: len(shape)])
        if not size or any(each.max() >= most for each, most in zip(places, shape, strict=True)):
            raise changed()
        dense = {name: np.zeros(shape) for name in columns}
        for name, each in dense.items():
            each[places] = np.array(found[name], float)
        return dense


def _pair(a: str, b: str) -> str:
    return "by".join(sorted((a, b)))
