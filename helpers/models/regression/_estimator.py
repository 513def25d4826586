"""The scikit-learn estimator, which checks what it is given and names what it returns."""

import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logsumexp
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_is_fitted

from helpers._checks import Array, Seed, generator, mass_outside, one_of, whole_number
from helpers.inference import InferenceWarning
from helpers.inference._diagnostics import warn_of_problems
from helpers.inference._tuning import checked_run_length
from helpers.models._arviz import posterior_tree, prior_tree
from helpers.models._input import check_same_rows
from helpers.models.regression._arrays import Arrays
from helpers.models.regression._blanks import marked_columns
from helpers.models.regression._completing import completion_of
from helpers.models.regression._formula import Formula, refuse_extras
from helpers.models.regression._posterior import Posterior
from helpers.models.regression._priors import Priors
from helpers.models.regression._sampling import Sampler
from helpers.models.regression._skew import is_skewed
from helpers.models.regression._terms import Design, Rows, check_size
from helpers.models.regression.families import FAMILIES

DRAWS_TO_TRY = (400, 1600, 6400)
MAX_SIMULATED = 150_000_000
REPLICAS = 1000
STATISTICS: dict[str, Callable[[Array], float]] = {
    "mean": np.mean,
    "sd": np.std,
    "lowest": np.min,
    "highest": np.max,
    "share of zeros": lambda y: float(np.mean(y == 0)),
}
ROUTED = {"groups": True, "exposure": True}
HOW_TO_SCORE = (
    "This model was fitted with groups, and would be scored without them. Pass groups= to score. "
    "For cross_val_score or GridSearchCV, call sklearn.set_config(enable_metadata_routing=True) "
    "and leave scoring=None, since scikit-learn hands no groups to predict."
)


class Regression(RegressorMixin, BaseEstimator):
    """Each row has a score, linear in its terms, from which `family` makes its outcome.

    The terms are a `formula`'s, or else the columns of X and an offset for each of `groups`.
    `family` is "normal", "student", "lognormal", "gamma", "hurdle_gamma", "poisson",
    "negative_binomial", "bernoulli", "binomial" or "ordinal". All is in the data's own units, and a
    NaN feature is drawn from the rest of its row. A column with many gets a coefficient for being
    blank, unless `mark_blanks` is False, which assumes that they are missing at random.

    `priors` maps a coefficient's name to (mean, sd), and any other parameter's name to its scale.
    With `prior_only` the outcomes only set the priors' scale, so that every method shows what the
    priors predict. Without `draws`, the chains run until their diagnostics pass, or warn.

    After `fit`: `draws_`, a column for each parameter; `priors_`, a table of the priors;
    `groups_`, the groups' labels as text; `samples_`, the chains with their diagnostics; and
    `strong_priors_`, the parameters whose chosen prior outweighs the data.
    """

    __metadata_request__fit = ROUTED
    __metadata_request__predict = ROUTED
    __metadata_request__score = ROUTED

    def __init__(
        self,
        family: str = "normal",
        random_state: Seed = 0,
        *,
        formula: str | None = None,
        priors: Mapping[str, Any] | None = None,
        prior_only: bool = False,
        draws: int | None = None,
        chains: int = 16,
        mark_blanks: bool = True,
    ) -> None:
        self.family = family
        self.random_state = random_state
        self.formula = formula
        self.priors = priors
        self.prior_only = prior_only
        self.draws = draws
        self.chains = chains
        self.mark_blanks = mark_blanks

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "draws_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(
        self, X: ArrayLike, y: ArrayLike | None = None, groups: Any = None, exposure: Any = None
    ) -> Self:
        """With a formula, X is a table that holds every column that it names.

        Without one, each of `groups` gets a partially pooled offset. Means scale with `exposure`,
        which for a binomial is the number of trials.
        """
        self.__dict__.pop("draws_", None)  # an interrupted fit must not pass for a finished one
        self._read(X, y, groups, exposure)
        rng = generator(self.random_state)
        seed = int(rng.integers(2**32))
        sampler = self._sampler(rng)
        terms = self._reader.terms
        self.priors_ = sampler.priors.table()
        self.groups_ = np.asarray(terms.groupings[-1].labels if terms.groupings else [], object)
        draw, method = sampler.from_posterior, "split HMC"
        if self.prior_only:
            draw, method = sampler.from_prior, "independent prior draws"
        for wanted in DRAWS_TO_TRY if self.draws is None else [self.draws]:
            length = checked_run_length(wanted, self.chains, len(self.priors_) + terms.offsets)
            self._posterior = Posterior(sampler, terms, draw(*length), method, seed)
            self.samples_ = self._posterior.samples
            if self.samples_.converged:
                break
        self._predictor = self._posterior.predictor
        warn_of_problems(self.samples_, stacklevel=3)
        self._check_priors(sampler.priors)
        self._check_skew()
        self.draws_ = pd.DataFrame(self.samples_.pooled, columns=self._posterior.names, copy=True)
        return self

    def _read(self, X: Any, y: Any, groups: Any, exposure: Any) -> None:
        family = FAMILIES[one_of("family", self.family, tuple(FAMILIES))]
        if self.mark_blanks not in (True, False):
            raise ValueError(f"mark_blanks must be True or False; got {self.mark_blanks!r}.")
        self._reader: Arrays | Formula
        if self.formula is None:
            if y is None:
                raise ValueError(
                    "Regression requires y to be passed, but the target y is None. To take it "
                    "from the table, give a formula."
                )
            self._reader = Arrays(self, family, X, y, groups, exposure)
        else:
            refuse_extras(groups=groups, exposure=exposure)
            self._reader = Formula(self.formula, family, X, y)
        self._training = self._reader.training
        self._y = self._reader.y
        check_size(self._reader.terms)
        for name, column in zip(
            self._reader.terms.features, self._training.features.T, strict=True
        ):
            if np.isnan(column).all():
                raise ValueError(f"Column {name!r} is blank (NaN) in every row. Leave it out.")

    def _sampler(self, rng: np.random.Generator) -> Sampler:
        rows = self._training
        terms = self._reader.terms
        family = FAMILIES[self.family](self._y)
        codes = rows.grouped[-1].codes if rows.grouped else np.empty(0, int)
        completion = completion_of(rows.features, terms.features, codes, self.mark_blanks, rng)
        marked = marked_columns(rows.features) if self.mark_blanks else []
        design = Design(completion.features, completion.blank, marked, bool(terms.intercept))
        markers = [f"{terms.features[column]} = (blank)" for column in marked]
        terms = replace(terms, features=terms.features + markers)
        columns = design.columns(completion.features, completion.blank)
        priors = Priors(family, terms, columns, rows, self._y, self.priors or {})
        return Sampler(family, priors, design, rows, self._y, completion, rng)

    def _check_priors(self, priors: Priors) -> None:
        self.strong_priors_ = []
        if not self.prior_only:
            posterior = self._posterior
            self.strong_priors_ = priors.outweighing(posterior.standard, posterior.positive)
        if self.strong_priors_:
            names = ", ".join(map(repr, self.strong_priors_))
            warnings.warn(
                f"The prior that you chose outweighs the data for {names}: the answer owes more "
                "to it than to your rows. If you did not mean that, widen it.",
                InferenceWarning,
                stacklevel=3,
            )

    def _check_skew(self) -> None:
        self._skewed = False
        if self.family == "student" and not self.prior_only:
            sigma = self._predictor.own["sigma"]
            some = np.linspace(0, len(sigma) - 1, 100).astype(int)
            centres = sum(self._predictor.training_scores(self._training, some)) / len(some)
            self._skewed = is_skewed(self._y - centres, sigma.mean())

    def _rows(self, X: Any, groups: Any, exposure: Any) -> Rows:
        check_is_fitted(self)
        return self._reader.rows(X, groups, exposure)

    def _means(self, rows: Rows, together: bool = False) -> Iterator[Array]:
        if self._skewed:
            raise ValueError(
                "The outcome is skewed, or mostly one value, so the centre of a Student's t is not "
                'its mean. For expected values use family="normal", or one for amounts or counts.'
            )
        return self._predictor.means(rows, together)

    def predict(self, X: ArrayLike, groups: Any = None, exposure: Any = None) -> Array:
        """The expected outcome. A row with no group, or a new one, gets the population's."""
        rows = self._rows(X, groups, exposure)
        if self._reader.lacks_groups(groups) and _called_by_cross_validation():
            raise ValueError(HOW_TO_SCORE)
        return np.array([draws.mean() for draws in self._means(rows)])

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        sample_weight: Any = None,
        groups: Any = None,
        exposure: Any = None,
    ) -> float:
        """R² of `predict`. A model fitted with groups or exposure needs them here too."""
        check_is_fitted(self)
        check_same_rows(X, sample_weight=sample_weight)
        if self._reader.lacks_groups(groups):
            raise ValueError(HOW_TO_SCORE)
        observed = self._reader.outcome(X, y, self._rows(X, groups, exposure), any_value=True)
        return r2_score(observed, self.predict(X, groups, exposure), sample_weight=sample_weight)

    def log_predictive(
        self, X: ArrayLike, y: ArrayLike | None = None, groups: Any = None, exposure: Any = None
    ) -> Array:
        """The log of the predictive probability, or density, of each row's outcome."""
        rows = self._rows(X, groups, exposure)
        each_row = self._predictor.log_likelihoods(rows, self._reader.outcome(X, y, rows))
        return np.array([logsumexp(draws, b=1 / len(draws)) for draws in each_row])

    def predict_interval(
        self,
        X: ArrayLike,
        mass: float = 0.9,
        groups: Any = None,
        exposure: Any = None,
        *,
        noise: bool = True,
    ) -> tuple[Array, Array]:
        """The ends of an equal-tailed interval for a new outcome; for its mean if no `noise`."""
        rows = self._rows(X, groups, exposure)
        low, high = self._predictor.intervals(rows, mass_outside(mass) / 2, noise).T
        return low, high

    def effect(
        self,
        feature: str,
        before: Any,
        after: Any,
        X: ArrayLike | None = None,
        groups: Any = None,
        exposure: Any = None,
        *,
        mass: float = 0.9,
    ) -> pd.Series:
        """The change in the expected outcome as `feature` goes from one value to another in every
        row, averaged over the rows of X or the training rows: its mean, sd and interval.
        """
        check_is_fitted(self)
        tail = mass_outside(mass) / 2
        if pd.isna([before, after]).any():
            raise ValueError(
                f"An effect is between two values of {feature!r}, and neither is blank."
            )

        def average(value: Any) -> Array:
            rows = self._reader.rows_with(feature, value, X, groups, exposure)
            return sum(self._means(rows, together=True), np.zeros(len(self.draws_))) / len(rows)

        change = average(after) - average(before)
        low, high = np.quantile(change, [tail, 1 - tail])
        return pd.Series(
            {"mean": change.mean(), "sd": change.std(ddof=1), "low": low, "high": high},
            name=feature,
        )

    def simulate(
        self,
        X: ArrayLike | None = None,
        groups: Any = None,
        exposure: Any = None,
        *,
        noise: bool = True,
        draws: int | None = None,
    ) -> Array:
        """New outcomes (draw, row), by default for the training rows; their means if no `noise`.

        `draws` keeps only so many of the posterior's draws, evenly spaced.
        """
        check_is_fitted(self)
        if X is None and (groups is not None or exposure is not None):
            raise ValueError("Pass X as well, to say which rows have these groups or exposures.")
        rows = self._training if X is None else self._rows(X, groups, exposure)
        count = len(self.draws_)
        if draws is not None:
            count = min(count, whole_number("draws", draws, least=1))
        if count * len(rows) > MAX_SIMULATED:
            raise ValueError(
                f"{count:,} draws of {len(rows):,} rows are past the limit of "
                f"{MAX_SIMULATED:,} numbers. Pass draws={MAX_SIMULATED // len(rows)} or "
                "fewer, or use predict and predict_interval, which take any number of rows."
            )
        kept = np.linspace(0, len(self.draws_) - 1, count).round().astype(int)
        return self._predictor.simulated(rows, kept, noise)

    def check(
        self, statistics: Mapping[str, Callable[[Array], float]] | None = None, mass: float = 0.9
    ) -> pd.DataFrame:
        """A predictive check: statistics of the real outcomes, beside those of simulated ones."""
        check_is_fitted(self)
        tail = mass_outside(mass) / 2
        usual = self._predictor.family.statistics
        measures = statistics or {name: STATISTICS[name] for name in usual}
        replicas = self._predictor.replicated(self._training, REPLICAS)
        simulated = [[measure(y) for measure in measures.values()] for y in replicas]
        low, high = np.quantile(simulated, [tail, 1 - tail], axis=0)
        observed = np.array([measure(self._y) for measure in measures.values()])
        table = pd.DataFrame({"observed": observed, "low": low, "high": high}, [*measures])
        return table.assign(inside=(low <= observed) & (observed <= high))

    def summary(self, mass: float = 0.9, *, groups: bool = False) -> pd.DataFrame:
        """Each parameter's posterior mean, sd and equal-tailed interval; also `groups`'."""
        check_is_fitted(self)
        tail = mass_outside(mass) / 2
        draws = self.draws_ if groups else self.draws_.iloc[:, : self._posterior.shared]
        ends = {"low": draws.quantile(tail), "high": draws.quantile(1 - tail)}
        return pd.DataFrame({"mean": draws.mean(), "sd": draws.std(), **ends})

    def to_arviz(self) -> Any:
        """ArviZ's DataTree: the draws, divergences, data, simulated data and log likelihoods."""
        check_is_fitted(self)
        parameters, labels = self._posterior.for_arviz()
        if self.prior_only:
            return prior_tree(parameters, self._y, self.simulate, **labels)

        def log_likelihood() -> Array:
            each_row = self._predictor.log_likelihoods(self._training, self._y)
            return np.fromiter(each_row, (float, len(self.draws_)), len(self._y)).T

        diverging = self.samples_.diverging
        return posterior_tree(
            parameters, self._y, self.simulate, log_likelihood, diverging, **labels
        )


def _called_by_cross_validation() -> bool:
    """scikit-learn's scorers call predict(X) alone, and offer no hook by which to refuse them."""
    callers = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
    return any(name.startswith(("sklearn.metrics", "sklearn.model_selection")) for name in callers)
