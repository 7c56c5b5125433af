"""The update rules. Each turns the gradient g into a direction; a step is θ ← θ + α · direction.

To add an optimizer, write a class here and list it in OPTIMIZERS. Its controls, its typeset
formula and its worked step all follow from what the class declares.
"""

from typing import Any, ClassVar, NamedTuple

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.messages import InputError, listed, translatable
from logitscope.engine.model.objective import Objective
from logitscope.engine.optim.newton import damping, newton_direction

Memory = dict[str, Any]  # what a rule carries to its next step; never changed once made


class Hyperparameter(NamedTuple):
    """A setting of one optimizer, between 0 and 1."""

    symbol: str
    default: float
    tip: str


class Batch:
    """Straight uphill, along the gradient of all the rows."""

    title = translatable("Batch")
    tip = translatable("Every step looks at all the rows and goes the steepest way.")
    rows: ClassVar[str] = "all"  # how many a step sees: "all", "some" or "one"
    knobs: ClassVar[dict[str, Hyperparameter]] = {}
    rule: ClassVar[tuple[str, ...]] = ()  # TeX, from g to the direction
    gain_formula = ""  # TeX, to follow αλ
    direction_symbol = "g"
    carried: ClassVar[dict[str, bool]] = {}  # memory that builds up, and if it turns sign with g
    follows_curvature = False
    # For "Copy as Python": the lines before the loop, those within it, and what follows αλ.
    script = ("", "", "")

    def __init__(self, objective: Objective, /, **knobs: float) -> None:
        self.objective = objective
        self.settings = {
            name: knobs.get(name, hyperparameter.default)
            for name, hyperparameter in self.knobs.items()
        }

    def direction(
        self, gradient: Floats, memory: Memory, theta: Floats, rate: float
    ) -> tuple[Floats, Memory]:
        return gradient, memory

    def gain(self, memory: Memory) -> Floats | float:
        """How much the rule magnifies a steady gradient. An L1 penalty must be magnified alike."""
        return 1.0

    def safe_rate(self, batch_size: int, summed: bool) -> float:
        return 1 / self.objective.smoothness / (batch_size if summed else 1)

    def formulas(self, descent: bool) -> tuple[str, ...]:
        return self.rule

    def workings(self, before: Memory, after: Memory, sign: int) -> dict[str, Floats | float]:
        """The numbers between g and the direction, by symbol. In descent `sign` is −1."""
        return {
            symbol + prime: (sign if signed else 1) * memory.get(symbol, 0.0)
            for symbol, signed in self.carried.items()
            for prime, memory in (("′", before), ("", after))
        }

    def redo(self, printed: dict[str, Floats], before: Memory) -> Floats:
        """The direction that someone gets who starts from the printed numbers."""
        memory = before | {symbol: printed[f"{symbol}′"] for symbol in self.carried}
        return self.direction(printed["g"], memory, printed["θ"], 0.0)[0]


class MiniBatch(Batch):
    """The same rule on a few rows at a time."""

    title = translatable("Mini-batch")
    tip = translatable(
        "Every step looks at a few rows: cheaper than batch, calmer than stochastic."
    )
    rows = "some"

    def safe_rate(self, batch_size: int, summed: bool) -> float:
        row_curvature = self.objective.model.max_curvature * np.trace(self.objective.second_moments)
        calm = 0.1 * np.sqrt(batch_size) / (row_curvature or 1.0) / (batch_size if summed else 1)
        return min(float(calm), super().safe_rate(batch_size, summed))


class Stochastic(MiniBatch):
    """The same rule on one row at a time."""

    title = translatable("Stochastic")
    tip = translatable("Every step looks at one row: quick, and noisy.")
    rows = "one"


class Momentum(Batch):
    title = translatable("Momentum")
    tip = translatable("Keeps part of its speed from step to step, like a ball in a long valley.")
    knobs: ClassVar = {
        "beta": Hyperparameter("β", 0.9, translatable("The share of its speed that it keeps."))
    }
    rule = (r"v = \beta\, v' + g",)
    gain_formula = r" / (1-\beta)"
    direction_symbol = "v"
    carried: ClassVar = {"v": True}
    script = ("v = 0", "v = beta * v + g", " / (1 - beta)")

    def direction(
        self, gradient: Floats, memory: Memory, theta: Floats, rate: float
    ) -> tuple[Floats, Memory]:
        v = self.settings["beta"] * memory.get("v", 0.0) + gradient
        return v, {"v": v}

    def gain(self, memory: Memory) -> float:
        return 1 / (1 - self.settings["beta"])


class Adam(Batch):
    title = translatable("Adam")
    tip = translatable("Averages the gradient, and gives each parameter a step of about α.")
    knobs: ClassVar = {
        "beta1": Hyperparameter(
            "β₁", 0.9, translatable("How long the average gradient remembers.")
        ),
        "beta2": Hyperparameter(
            "β₂", 0.999, translatable("How long the average squared gradient remembers.")
        ),
    }
    gain_formula = r" / (\sqrt{s/(1-\beta_2^k)} + 10^{-8})"
    rule = (
        r"u = \beta_1 u' + (1-\beta_1)\, g",
        r"s = \beta_2 s' + (1-\beta_2)\, g^2",
        r"d = \frac{u/(1-\beta_1^k)}{\sqrt{s/(1-\beta_2^k)} + 10^{-8}}",
    )
    direction_symbol = "d"
    carried: ClassVar = {"u": True, "s": False}
    script = (
        "u = s = 0",
        "u = beta1 * u + (1 - beta1) * g\n"
        "s = beta2 * s + (1 - beta2) * g**2\n"
        "gain = 1 / (np.sqrt(s / (1 - beta2 ** (k + 1))) + 1e-8)\n"
        "d = gain * u / (1 - beta1 ** (k + 1))",
        " * gain",
    )

    def direction(
        self, gradient: Floats, memory: Memory, theta: Floats, rate: float
    ) -> tuple[Floats, Memory]:
        beta1, beta2 = self.settings["beta1"], self.settings["beta2"]
        k = memory.get("k", 0) + 1
        u = beta1 * memory.get("u", 0.0) + (1 - beta1) * gradient
        s = beta2 * memory.get("s", 0.0) + (1 - beta2) * gradient**2
        gain = 1 / (np.sqrt(s / (1 - beta2**k)) + 1e-8)
        return u / (1 - beta1**k) * gain, {"k": k, "u": u, "s": s, "gain": gain}

    def gain(self, memory: Memory) -> Floats:
        return np.asarray(memory["gain"])

    def safe_rate(self, batch_size: int, summed: bool) -> float:
        largest = np.sqrt(self.objective.second_moments.diagonal().max())
        return 0.1 / (float(largest) or 1.0)


class Newton(Batch):
    title = translatable("Newton’s method")
    tip = translatable("Fits a quadratic to the landscape and jumps to its optimum.")
    direction_symbol = "d"
    follows_curvature = True
    script = ("", "d = damped(theta, newton_direction(theta, g))", "")

    def direction(
        self, gradient: Floats, memory: Memory, theta: Floats, rate: float
    ) -> tuple[Floats, Memory]:
        full = newton_direction(self.objective, theta, gradient)
        value = memory["value"] if memory else float(self.objective.value(theta))
        t, value = damping(self.objective, theta, rate * full, value)
        return t * full, {"full": full, "t": t, "value": value}

    def gain(self, memory: Memory) -> float:
        return 0.0  # its direction already allows for the penalty

    def safe_rate(self, batch_size: int, summed: bool) -> float:
        return 1.0

    def formulas(self, descent: bool) -> tuple[str, ...]:
        curvature = "H = " + ("" if descent else "-") + r"\partial g / \partial \theta"
        if not self.objective.l1:
            return curvature, r"d = t\, H^{-1} g"
        moved = "w " + ("-" if descent else "+") + r" \Delta"
        quadratic = r"g^T \Delta - \frac{1}{2} \Delta^T H \Delta"
        top = rf"\Delta = \mathrm{{argmax}}\ {quadratic} - \lambda \Vert {moved} \Vert_1"
        return curvature, top, r"d = t\, \Delta"

    def workings(self, before: Memory, after: Memory, sign: int) -> dict[str, Floats | float]:
        return {self._full_symbol: sign * after["full"], "t": after["t"]}

    def redo(self, printed: dict[str, Floats], before: Memory) -> Floats:
        return printed["t"] * printed[self._full_symbol]

    @property
    def _full_symbol(self) -> str:
        return "Δ" if self.objective.l1 else "H⁻¹g"


Optimizer = Batch

OPTIMIZERS: dict[str, type[Optimizer]] = {
    "batch": Batch,
    "stochastic": Stochastic,
    "minibatch": MiniBatch,
    "momentum": Momentum,
    "adam": Adam,
    "newton": Newton,
}


def optimizer_named(name: str) -> type[Optimizer]:
    if name not in OPTIMIZERS:
        raise InputError(
            "There is no optimizer “{name}”. Choose from: {names}.",
            name=name,
            names=listed(OPTIMIZERS),
        )
    return OPTIMIZERS[name]
