"""A data set made ready to learn from: its terms, their scaling, the objective and its top."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.jobs import Job
from logitscope.engine.base.messages import InputError, Message, listed
from logitscope.engine.dataset.rows import Dataset, build_dataset
from logitscope.engine.dataset.spec import DATA_SETTINGS, MODEL_SETTINGS, Source, Spec
from logitscope.engine.model.centring import choose_origins, is_unsolvable
from logitscope.engine.model.design import (
    Scaling,
    Term,
    centred_name,
    expand,
    polynomial_terms,
    term_name,
)
from logitscope.engine.model.models import Model, model_for
from logitscope.engine.model.objective import Objective
from logitscope.engine.optim.optimum import Optimum, find_optimum
from logitscope.engine.optim.refinement import refined

MAX_PARAMETERS = 3000


@dataclass(frozen=True, eq=False)
class Problem:
    source: Source
    spec: Spec  # only its data and model settings count
    data: Dataset
    terms: list[Term]
    origins: Floats  # subtracted from each feature before its products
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
        return [term_name(term, self.data.names, self.origins) for term in self.terms]

    @property
    def notes(self) -> list[Message]:
        """Whatever was left out or assumed."""
        pairs = zip(self.data.names, self.origins, strict=True)
        centred = [centred_name(name, origin) for name, origin in pairs if origin]
        note = Message(
            "Centred, so that their powers keep their precision: {names}.",
            names=listed(centred, most=3),
        )
        return [*self.data.notes, *[note] * bool(centred)]

    @cached_property
    def test_objective(self) -> Objective:
        y = self.model.targets(self.data.rows.labels[self.data.test])
        return replace(self.objective, X=self.X[self.data.test], y=y)

    def design(self, values: Floats) -> Floats:
        """Any points, given in the data's own units, as rows of X."""
        return self.scaling.apply(expand(values, self.terms, self.origins))

    def reads_rows_as(self, other: "Problem") -> bool:
        """Do rows to classify that were read for the other mean the same here?"""
        return self.source.table is other.source.table and self.data.features == other.data.features

    def serves(self, source: Source, spec: Spec, settings: tuple[str, ...]) -> bool:
        return source == self.source and spec.settings(settings) == self.spec.settings(settings)


def build_problem(source: Source, spec: Spec, known: tuple[Problem, ...] = ()) -> Job[Problem]:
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

    # Online points must not move the terms, or each would rewrite the updates before it.
    settled = np.delete(np.arange(data.trained), data.online) if len(data.online) else data.train
    origins = np.zeros(len(data.names))
    if spec.centre and spec.intercept:
        origins = choose_origins(data.rows.values[settled], terms)
    X = expand(data.rows.values, terms, origins)
    scaling = Scaling.none(len(terms))
    if spec.scale == "standard":
        scaling = Scaling.standard(X[settled], spec.intercept)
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
    if spec.degree > 1 and not objective.penalises and optimum.separation != "complete":
        may_refine = model.classes == 2 and spec.centre and spec.intercept
        if not may_refine and is_unsolvable(data.rows.values[data.train], terms, origins):
            optimum = replace(optimum, found=False, separation=None)
        elif model.classes == 2 and data.trained and not optimum.is_sharp:
            optimum = yield from refined(optimum)
    return Problem(source, spec, data, terms, origins, scaling, X, objective, optimum)
