"""The final model: its diagnosis, its record on held-out rows, and its predictions."""

import copy
import warnings
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import metrics
from sklearn.base import clone
from sklearn.ensemble import StackingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from helpers._checks import Array, whole_number
from helpers._wording import counted, some
from helpers.inference._diagnostics import MAX_R_HAT, MIN_EFFECTIVE_DRAWS
from helpers.models import SoftmaxRegression
from helpers.workflow._amounts import amounts
from helpers.workflow._blanks import BlankSampler
from helpers.workflow._calibration import bins_of
from helpers.workflow._classifier import changed_prior, parts, preparation
from helpers.workflow._columns import plainly_indexed
from helpers.workflow._contest import BASELINE, class_shares
from helpers.workflow._core import unfamiliar
from helpers.workflow._dataset import ASK, Dataset
from helpers.workflow._folds import Folds, standard_error
from helpers.workflow._inner_folds import fitted_copy
from helpers.workflow._typed import beside

SECONDS_PER_ROW_AND_WEIGHT = 1.1e-4  # just above the slowest in docs/performance.md
ROWS_TIMES_CLASSES_FOR_ALL_DRAWS = 20_000
NO_POSTERIOR = (
    "This model gives probabilities, but no draws from a posterior. Held-out scores, calibration, "
    "decisions and expected costs need none.\nAn interval for a row's probability does need one, "
    "so low and high are blank. For those, end a pipeline in SoftmaxRegression.\n"
    'Predictions for rows marked "learnt from" flatter the model. Judge it by held-out rows.'
)


def mcmc_seconds(data: Dataset) -> float:
    """A cautious estimate of how long SoftmaxRegression(method="mcmc") takes on one core."""
    return 1 + SECONDS_PER_ROW_AND_WEIGHT * len(data.y) * data.weight_count


def _has_posterior(model: Any) -> bool:
    last = model[-1] if isinstance(model, Pipeline) else None
    return isinstance(last, SoftmaxRegression) and last.method not in ("mle", "map")


def _steps_of(model: Any) -> list[tuple[str, Any]]:
    """The model as one flat pipeline's steps, so that the classifier itself comes last."""
    if not isinstance(model, Pipeline):
        return [("model", model)]
    *first, (name, last) = model.steps
    if not isinstance(last, Pipeline):
        return list(model.steps)
    return [*first, *((f"{name}: {inner}", step) for inner, step in _steps_of(last))]


def _predict_proba(fitted: Pipeline, X: pd.DataFrame) -> Array:
    """Where blanks can be drawn, a row's probabilities are averaged over the draws."""
    p = np.array(fitted.predict_proba(X), float)
    sampler = fitted[0]
    if isinstance(sampler, BlankSampler) and (blank := X.isna().any(axis=1).to_numpy()).any():
        p[blank] = np.mean([fitted[1:].predict_proba(rows) for rows in sampler.draws(X[blank])], 0)
    return p


class Fit:
    """A copy of `pipeline`, any scikit-learn classifier with `predict_proba`, fitted to `data`.

    Only one that ends in a Bayesian SoftmaxRegression gives intervals, and `problems`, which are
    read from the MCMC chains. Warnings raised by the fit reach the caller as usual. `held_out`,
    `scores`, `calibration` and `costs` share one cross-validation, on `data.folds(folds, seed)`.
    """

    def __init__(self, data: Dataset, pipeline: Any, *, folds: int = 5, seed: int = 0) -> None:
        inside = list(parts(pipeline))
        # A stack shows its predict_proba only once it is fitted.
        stacked = any(isinstance(part, StackingClassifier) for part in inside)
        if not inside or not (hasattr(pipeline, "predict_proba") or stacked):
            raise ValueError(
                "Fit needs a classifier with predict_proba, such as LogisticRegression(). One that "
                "gives only scores can be wrapped: CalibratedClassifierCV(LinearSVC())."
            )
        if any(isinstance(part, FrozenEstimator) for part in inside):
            warnings.warn(
                "A FrozenEstimator is not fitted again in each fold. If it has learnt from any of "
                "these rows, they are not held out, and the scores flatter.",
                stacklevel=2,
            )
        self.data = data
        self._count = folds
        self._seed = seed
        pipeline = clone(pipeline)
        first, self._prepared = preparation(data, pipeline)
        steps = _steps_of(pipeline)
        if _has_posterior(Pipeline(steps)):
            # The user's steps keep their names, so ours get names that theirs will not have.
            pipeline = Pipeline([*((f"({name})", step) for name, step in first), *steps])
            self._labels = np.arange(len(data.classes))
        else:
            pipeline = Pipeline([*(first or [("prepare", "passthrough")]), ("model", pipeline)])
            # The table's own labels, so that class_weight={"bad": 5} means what it says.
            own = np.array(data._labels)
            whole = own.dtype.kind in "biuf" and not (own % 1).any()
            self._labels = own if whole else np.array(data.classes)
        self._unfitted = pipeline
        self.pipeline = self._fitted_to(np.arange(len(data.y)))
        samples = self.pipeline[-1].samples_ if _has_posterior(pipeline) else None
        self.problems = samples.problems if samples else ()
        cause = changed_prior(data, self.pipeline)
        self._shifted = cause and (
            f"{cause} has changed the prior: the probabilities are for other class shares than "
            "the real ones. Expected costs will be wrong, and if the change stands for the cost "
            "of a mistake, a cost table counts that cost twice. Fit the model without it."
        )

    def _fitted_to(self, rows: Array) -> Any:
        return fitted_copy(self._unfitted, self.data, self._labels, rows, self._seed)

    @property
    def diagnosis(self) -> str:
        if not _has_posterior(self.pipeline):
            return "\n".join(filter(None, [self._shifted, self._prepared, NO_POSTERIOR]))
        if self.problems:
            remedy = "For more draws, pass a larger draws= to SoftmaxRegression."
            return "\n".join(["Do not rely on the intervals yet.", *self.problems, remedy])
        if self.pipeline[-1].samples_ is None:
            return (
                "A Gaussian was fitted to the posterior. There are no chains to compare, so "
                "nothing here checks its shape.\nTreat the intervals as approximate, and run MCMC "
                "once before a decision that matters."
            )
        return (
            f"The chains agree with each other: every R-hat is at most {MAX_R_HAT}.\n"
            f"There are enough draws: every weight has {MIN_EFFECTIVE_DRAWS} or more effective "
            "ones.\nNo trajectory diverged."
        )

    @cached_property
    def _folds(self) -> Folds:
        return self.data.folds(self._count, self._seed)

    @cached_property
    def held_out(self) -> Array:
        """For each row of `data.X`, the probabilities from a fit that did not see it, or NaN."""
        p = np.full((len(self.data.y), len(self._labels)), np.nan)
        # cross_val_predict refuses folds by time, because they leave some rows untested.
        for train, test in self._folds:
            p[test] = self._in_class_order(self._fitted_to(train), self.data.X.iloc[test])
        return p

    def _in_class_order(self, fitted: Pipeline, X: pd.DataFrame) -> Array:
        p = _predict_proba(fitted, X)[:, pd.Index(fitted.classes_).get_indexer(self._labels)]
        return p / p.sum(axis=1, keepdims=True, dtype=float)

    def _tested(self) -> tuple[Array, Array, Array]:
        rows = np.flatnonzero(~np.isnan(self.held_out[:, 0]))
        return rows, self.data.y[rows], self.held_out[rows]

    @property
    def scores(self) -> pd.DataFrame:
        """Held-out scores, beside those of a model that knows only the class shares."""
        rows, y, p = self._tested()
        scores = {}
        shares = class_shares(self.data, self._folds)
        truth = np.eye(p.shape[1])[y]
        for name, q in {"your model": p, BASELINE: shares[rows]}.items():
            brier = sum(map(metrics.brier_score_loss, truth.T, q.T))
            scores[name] = {
                "log loss": metrics.log_loss(y, q, labels=range(p.shape[1])),
                "Brier score": brier / 2 if p.shape[1] == 2 else brier,
                "AUC": 0.5 if name == BASELINE else metrics.roc_auc_score(truth, q),
                "accuracy": metrics.accuracy_score(y, q.argmax(axis=1)),
                "rows": len(rows),
            }
        return pd.DataFrame.from_dict(scores, orient="index").reset_index(names="model")

    def calibration(self, bins: int = 10) -> pd.DataFrame:
        """Each class's mean held-out probability and its real share, in bins of like size."""
        if whole_number("bins", bins) < 1:
            raise ValueError(f"Calibration needs at least 1 bin; got {bins}.")
        _, y, p = self._tested()
        curves = []
        for k, name in enumerate(self.data.classes):
            rows = pd.DataFrame({"predicted": p[:, k], "observed": y == k})
            curve = rows.groupby(bins_of(p[:, k], bins)).mean()
            curve.insert(0, "class", name)
            curves.append(curve)
        return pd.concat(curves, ignore_index=True)

    def costs(self, losses: ArrayLike) -> pd.DataFrame:
        """The cost per held-out row that each rule `expected`, and what it really `paid`."""
        rows, y, p = self._tested()
        by_row = self._priced(losses, self.data.table[self.data.used].iloc[rows])
        expected = np.einsum("rac,rc->ra", by_row, p)
        each = np.arange(len(y))
        bills = []
        rules = {"least expected cost": expected.argmin(1), "most probable class": p.argmax(1)}
        actions = [*self.data.classes, ASK][: expected.shape[1]]
        for rule, action in (rules | {f"always {a}": k for k, a in enumerate(actions)}).items():
            paid = by_row[each, action, y]
            error = standard_error(paid, self.data._groups, rows)
            bills.append((rule, expected[each, action].mean(), paid.mean(), error))
        return pd.DataFrame(bills, columns=["rule", "expected", "paid", "standard error"])

    def _priced(self, losses: ArrayLike, table: pd.DataFrame) -> Array:
        by_row = amounts(self.data.checked_losses(losses), table)  # (rows, actions, classes)
        if self._shifted:
            warnings.warn(self._shifted, stacklevel=3)
        return by_row

    def predict(
        self,
        table: pd.DataFrame | None = None,
        losses: ArrayLike | None = None,
        *,
        expected_cost: bool = False,
    ) -> pd.DataFrame:
        """A row of results for each row of `table`, or of the table that the data came from.

        `low` and `high` hold 95% of the posterior for the predicted class's probability. They
        are blank for a row with a blank number or a text never seen. `losses` has a column per
        class, and a row per class with perhaps one more for asking. A cost may
        name a column, as "amount" or "0.6 * amount". `expected_cost` adds that of each decision.
        """
        if expected_cost and losses is None:
            raise ValueError("An expected cost needs a table of costs. Pass losses= as well.")
        classes = self.data.classes
        if table is not None:
            table = self.data.new_rows(table)
        p, low, high = self._own if table is None else self._probabilities(table)
        rows = np.arange(len(p))
        best = p.argmax(axis=1)
        results = {
            "row": rows + 1,
            "predicted": np.array(classes)[best],
            "probability": p[rows, best],
            "low": low[rows, best],
            "high": high[rows, best],
        }
        if losses is not None:
            by_row = self._priced(losses, self.data.table if table is None else table)
            expected = np.einsum("rac,rc->ra", by_row, p)
            results["decision"] = np.array([*classes, ASK])[expected.argmin(axis=1)]
        results["note"] = self._notes(table)
        results |= {f"P({name})": p[:, k] for k, name in enumerate(classes)}
        if expected_cost:
            results["expected cost"] = expected.min(axis=1)
        return pd.DataFrame(results)

    def report(
        self,
        table: pd.DataFrame | None = None,
        losses: ArrayLike | None = None,
        *,
        expected_cost: bool = False,
    ) -> pd.DataFrame:
        """The table's own columns, then those of `predict`, renamed wherever a name is taken.

        For a table from `read_table`, a last column gives each row's number in its file.
        """
        results = self.predict(table, losses, expected_cost=expected_cost).drop(columns="row")
        whole = self.data.table if table is None else plainly_indexed(table)
        return beside(whole, results.round(6))

    @cached_property
    def _own(self) -> tuple[Array, Array, Array]:
        return self._probabilities(self.data.table)

    def _probabilities(self, table: pd.DataFrame) -> tuple[Array, Array, Array]:
        features = self.data.features_of(table)
        p = self._in_class_order(self.pipeline, features)
        if not _has_posterior(self.pipeline):
            return p, np.full_like(p, np.nan), np.full_like(p, np.nan)
        encoded = self.pipeline[:-1].transform(features) if len(self.pipeline) > 1 else features
        softmax = self.pipeline[-1]
        thinned = copy.copy(softmax)
        if len(table) * len(self.data.classes) > ROWS_TIMES_CLASSES_FOR_ALL_DRAWS:
            # Sorting every draw for every row would take longer than the fit did. Only the
            # interval is thinned, so that no row's decision depends on the rows that come with it.
            thinned.draws_ = softmax.draws_[:, :: max(1, softmax.draws * softmax.chains // 1000)]
        low, high = thinned.predict_interval(encoded)
        guessed = self._guessed(features)
        low[guessed] = np.nan
        high[guessed] = np.nan
        return p, low, high

    def _guessed(self, X: pd.DataFrame) -> Array:
        """Rows with a blank number or a new text. The posterior holds no doubt about those."""
        numeric = self.data.numeric
        new_text = unfamiliar(X, self.data.X.drop(columns=numeric))
        return (X[numeric].isna().any(axis=1) | new_text.any(axis=1)).to_numpy()

    def _notes(self, table: pd.DataFrame | None) -> list[str]:
        """Whether a row was learnt from, and what in it the model has never met."""
        data = self.data
        whole = data.table if table is None else table
        X = data.features_of(whole)
        strange = unfamiliar(X, data.X).to_numpy()
        gaps = whole[data.features].isna().sum(axis=1)
        used = data.used if table is None else np.zeros(len(X), bool)
        names = np.array(data.features)
        withheld = self._guessed(X) & _has_posterior(self.pipeline)
        return [
            ("learnt from" if learnt else "new")
            + (f"; {counted(gap, 'blank')}" if gap else "")
            + (f"; outside the data in {some(names[odd].tolist(), 3)}" if odd.any() else "")
            + ("; no interval, since a value had to be guessed" if no_interval else "")
            for learnt, gap, odd, no_interval in zip(used, gaps, strange, withheld, strict=True)
        ]
