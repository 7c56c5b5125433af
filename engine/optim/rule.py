"""What the program needs of an update rule, and how a plain function comes to supply it."""

import ast
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.model.objective import Objective
from logitscope.engine.optim.training import Direction, Memory, Move

Numbers = dict[str, Floats | float]  # by their symbols


class Hyperparameter(NamedTuple):
    """A setting of one rule, between 0 and 1."""

    symbol: str
    default: float
    tip: str


class Script(NamedTuple):
    """A rule as lines of Python."""

    before_loop: str
    in_loop: str
    gain: str = "1"


class Rule(ABC):
    symbol: str  # of its direction
    hyperparameters: Mapping[str, Hyperparameter] = MappingProxyType({})
    second_order = False  # it uses the curvature, and takes an L1 penalty into its direction

    @abstractmethod
    def bind(self, objective: Objective, settings: dict[str, float]) -> Direction: ...

    @abstractmethod
    def safe_rate(self, objective: Objective, summed_rows: float) -> float:
        """`summed_rows` is 1 for a mean gradient."""

    @abstractmethod
    def tex(self, objective: Objective, descent: bool, times: str) -> list[str]:
        """The formulas from g to the direction. `times` is any factor of λ."""

    @abstractmethod
    def workings(self, objective: Objective, before: Memory, after: Memory, sign: int) -> Numbers:
        """The recorded numbers between g and the direction. In descent `sign` is −1."""

    @abstractmethod
    def from_printed(self, printed: dict[str, Floats], before: Memory, own: Direction) -> Floats:
        """The direction that someone gets who starts from the workings as they are printed."""

    @abstractmethod
    def script(self) -> Script: ...

    @property
    def has_inertia(self) -> bool:
        """Do earlier gradients linger, so that it overshoots by design?"""
        return False


@dataclass(frozen=True, kw_only=True, eq=False)
class GradientRule(Rule):
    """A rule that sees only the gradient. Its worked step and its script come from `function`."""

    function: Callable[..., Move]  # see rules.py
    symbol: str = field()
    formulas: tuple[str, ...]  # TeX, from g to the direction; a prime marks the step before
    gain_formula: str  # TeX for the gain, as a factor: an L1 penalty shrinks θ by αλ times it
    rate: Callable[[Objective, float], float]  # the safe α
    hyperparameters: Mapping[str, Hyperparameter] = field(default_factory=dict)

    def bind(self, objective: Objective, settings: dict[str, float]) -> Direction:
        function = partial(self.function, **settings) if settings else self.function
        return lambda g, theta, alpha, memory: function(g, **memory) if memory else function(g)

    def safe_rate(self, objective: Objective, summed_rows: float) -> float:
        return self.rate(objective, summed_rows)

    def tex(self, objective: Objective, descent: bool, times: str) -> list[str]:
        shrinkage = rf"c = \alpha\, {times}\lambda{self.gain_formula}"
        return [*self.formulas, *[shrinkage] * bool(objective.l1)]

    def workings(self, objective: Objective, before: Memory, after: Memory, sign: int) -> Numbers:
        return {
            name + prime: (sign if is_odd else 1) * (self._start | memory)[name]
            for name, is_odd in self._carried.items()
            for prime, memory in (("′", before), ("", after))
        }

    def from_printed(self, printed: dict[str, Floats], before: Memory, own: Direction) -> Floats:
        memory = before | {name: printed[f"{name}′"] for name in self._carried}
        return own(printed["g"], printed["θ"], 0.0, memory)[0]

    def script(self) -> Script:
        (function,) = ast.parse(inspect.getsource(self.function)).body
        assert isinstance(function, ast.FunctionDef)
        *lines, result = function.body[bool(ast.get_docstring(function)) :]
        assert isinstance(result, ast.Return) and isinstance(result.value, ast.Tuple)
        direction, gain, _ = map(ast.unparse, result.value.elts)
        named = [f"{self.symbol} = {direction}"] * (direction != self.symbol)
        start = "\n".join(f"{name} = {value!r}" for name, value in self._start.items())
        return Script(start, "\n".join([*map(ast.unparse, lines), *named]), gain)

    @property
    def has_inertia(self) -> bool:
        return bool(self._carried)

    @cached_property
    def _start(self) -> Memory:
        parameters = inspect.signature(self.function).parameters.values()
        return {each.name: each.default for each in parameters if each.default is not each.empty}

    @cached_property
    def _carried(self) -> dict[str, bool]:
        """Each array in the memory, and whether it turns sign with g, as it must in descent."""
        settings = {name: each.default for name, each in self.hyperparameters.items()}
        up, down = (self.function(np.array([g]), **settings)[2] for g in (1.0, -1.0))
        return {name: bool(up[name] != down[name]) for name in up if np.ndim(up[name])}
