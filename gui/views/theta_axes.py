"""The two parameters that a picture of θ's plane shows, and the lists that choose them."""

from functools import partial

from logitscope.engine.analysis.landscape import Pair, most_moved
from logitscope.engine.base.arrays import Floats
from logitscope.engine.runs.snapshot import Snapshot
from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import parameter_name, parameter_symbol
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.parts import Choice, Option, explained, placed
from logitscope.gui.widgets.plot import Plot

_MEANING = ("scale", "intercept", "degree", "lift", "centre", "multiclass", "loss", "balance")


def needs_two_terms(session: Session) -> str | None:
    few = len(session.problem.terms) < 2
    return tr("This picture needs two terms, and this model has one.") if few else None


def is_comparable(session: Session, snapshot: Snapshot) -> bool:
    """Does its θ mean the same as this run's, and climb the same loss?"""
    own, other = session.problem, snapshot.problem
    return other is own or (
        other.names == own.names and other.spec.settings(_MEANING) == own.spec.settings(_MEANING)
    )


def comparable(session: Session) -> list[tuple[int, Snapshot]]:
    every = enumerate(session.cursor.snapshots)
    return [(index, each) for index, each in every if is_comparable(session, each)]


def of_one_class(session: Session, thetas: Floats) -> Floats:
    """A stack of θ, cut down to the parameters on show."""
    shown = session.selection.parameters
    return thetas.reshape(len(thetas), -1)[:, shown.start : shown.stop]


class ThetaAxes:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.choices = [Choice(partial(self._choose, axis), quiet=True) for axis in (0, 1)]
        explained(self.choices[0], tr("The parameter that runs across."), tr("Across"))
        explained(self.choices[1], tr("The parameter that runs up."), tr("Up"))
        self._moved: Pair = 0, 1
        self._terms: object = None
        self._runs: object = None

    @property
    def terms(self) -> Pair:
        problem, chosen = self.session.problem, self.session.stage.parameters
        if chosen and max(chosen) < len(problem.terms) and chosen[0] != chosen[1]:
            return chosen
        self._follow()
        return self._moved

    @property
    def pair(self) -> Pair:
        """In the flattened θ."""
        positions, (across, up) = self.session.selection.parameters, self.terms
        return positions[across], positions[up]

    def label(self, plot: Plot, title: str = "{name}") -> None:
        problem = self.session.problem
        options = [
            Option(j, parameter_symbol(problem, j), tip=parameter_name(problem, j))
            for j in range(len(problem.terms))
        ]
        for choice, term in zip(self.choices, self.terms, strict=True):
            choice.offer(options, term)
            choice.setVisible(len(options) > 2)
        plot.set_titles(*(title.replace("{name}", parameter_name(problem, j)) for j in self.terms))

    def _follow(self) -> None:
        """They hold still during a drag and beside a ghost, where two states are compared."""
        session, problem = self.session, self.session.problem
        runs = [(each.run, each.run.status) for _, each in comparable(session)]
        terms, gesture = (
            (problem.names, session.selection.parameters),
            session.documents.history.gesture,
        )
        if (runs, terms) == (self._runs, self._terms):
            return
        held = (gesture is not None or session.ghost.snapshot) and terms == self._terms
        self._runs, self._terms = runs, terms
        if not held:
            usual = 0, 1
            if len(problem.data.names) > 1:
                across, up = problem.data.first_axes
                usual = problem.terms.index((across,)), problem.terms.index((up,))
            paths = [of_one_class(session, run.trace.thetas) for run, _ in runs]
            self._moved = most_moved(paths, usual)

    def _choose(self, axis: int, term: int) -> None:
        self.session.display.change(parameters=placed(self.terms, axis, term))
