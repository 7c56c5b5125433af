"""A data set made ready to learn from: its terms, their scaling, the objective and its top."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from logitscope.engine.arrays import Floats
from logitscope.engine.dataset import Dataset, build_dataset
from logitscope.engine.jobs import Job
from logitscope.engine.messages import InputError
from logitscope.engine.models import Model, model_for
from logitscope.engine.objective import Objective
from logitscope.engine.optimum import Optimum, find_optimum
from logitscope.engine.spec import DATA_SETTINGS, MODEL_SETTINGS, Source, Spec
from logitscope.engine.terms import Scaling, Term, expand, polynomial_terms, term_name

MAX_PARAMETERS = 3000


@dataclass(frozen=True, eq=False)
class Problem:
    source: Source
    spec: Spec  # only its data and model settings count
    data: Dataset
    terms: list[Term]
    scaling: Scaling
    X: Floats  # training rows, then test rows, as the optimizer sees them
    objective: Objective
    optimum: Optimum

    @property
    def model(self) -> Model:
        return self.objective.model

    @property
    def binary(self) -> bool:
        return self.model.classes == 2

    @property
    def is_straight_in_plane(self) -> bool:
        return self.binary and len(self.data.names) == 2 and len(self.terms[-1]) == 1

    @cached_property
    def names(self) -> list[str]:
        return [term_name(term, self.data.names) for term in self.terms]

    @cached_property
    def test_objective(self) -> Objective:
        y = self.model.targets(self.data.rows.labels[self.data.test])
        return replace(self.objective, X=self.X[self.data.test], y=y)

    def design(self, values: Floats) -> Floats:
        """Any points, given in the data's own units, as rows of X."""
        return self.scaling.apply(expand(values, self.terms))

    def serves(self, source: Source, spec: Spec, settings: tuple[str, ...]) -> bool:
        return source == self.source and spec.settings(settings) == self.spec.settings(settings)


def pose(source: Source, spec: Spec, known: tuple[Problem, ...] = ()) -> Job[Problem]:
    """The problem that a spec sets, reusing whatever it shares with the `known` ones."""
    for problem in known:
        if problem.serves(source, spec, DATA_SETTINGS + MODEL_SETTINGS):
            return problem
    same_data = (problem.data for problem in known if problem.serves(source, spec, DATA_SETTINGS))
    data = next(same_data, None) or build_dataset(source, spec)
    yield None

    model = model_for(len(data.classes), spec.multiclass)
    terms = polynomial_terms(data.numeric, spec.degree, spec.intercept, len(data.rows))
    if (parameters := np.prod(model.shape(len(terms)))) > MAX_PARAMETERS:
        raise InputError(
            "{classes} classes of {terms:,} terms make {count:,} parameters; the limit is "
            "{limit:,}.",
            classes=model.classes,
            terms=len(terms),
            count=parameters,
            limit=MAX_PARAMETERS,
        )

    X = expand(data.rows.values, terms)
    scaling = Scaling.none(len(terms))
    if spec.scale == "standard":
        # Online points must not move the scaling, or each would rewrite the updates before it.
        settled = np.delete(X[data.train], data.online, 0) if len(data.online) else X[data.train]
        scaling = Scaling.standard(settled, spec.intercept)
        X = scaling.apply(X)
    objective = Objective(
        model,
        np.asfortranarray(X[data.train]),
        model.targets(data.rows.labels[data.train]),
        spec.intercept,
        l1=spec.strength if spec.penalty == "l1" else 0.0,
        l2=spec.strength if spec.penalty == "l2" else 0.0,
    )
    optimum = yield from find_optimum(objective)
    return Problem(source, spec, data, terms, scaling, X, objective, optimum)
