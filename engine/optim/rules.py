"""The update rules, and the optimizers that pair a rule with the rows that a step sees.

A rule is a function of the gradient g, of its hyperparameters, and of its memory: the arguments
that have a default, which is their value at the start. It returns three things:

    the direction d, for the step θ ← θ + α · d;
    its gain: how much it magnifies a steady gradient, since an L1 penalty must be magnified alike;
    its memory, for the next step.

To add one, write its function, describe it in a GradientRule, and list that in OPTIMIZERS. Its
controls, its worked step and its command-line name follow. So does its exported script, which
copies the function's lines: use only NumPy in them, and end with the one `return`.
docs/architecture.md says what the tests and the translations then ask for.
"""

from typing import Literal, NamedTuple

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.messages import InputError, listed, translatable
from logitscope.engine.model.objective import Objective
from logitscope.engine.optim.newton import Newton
from logitscope.engine.optim.rule import GradientRule, Hyperparameter, Rule
from logitscope.engine.optim.training import Move


def ascent(g: Floats) -> Move:
    return g, 1, {}


def momentum(g: Floats, beta: float, v: Floats | float = 0) -> Move:
    v = beta * v + g
    return v, 1 / (1 - beta), {"v": v}


def adam(
    g: Floats, beta1: float, beta2: float, u: Floats | float = 0, s: Floats | float = 0, k: int = 0
) -> Move:
    k = k + 1
    u = beta1 * u + (1 - beta1) * g
    s = beta2 * s + (1 - beta2) * g**2
    gain = 1 / (np.sqrt(s / (1 - beta2**k)) + 1e-8)
    d = u / (1 - beta1**k) * gain
    return d, gain, {"u": u, "s": s, "k": k}


def rate_for_gradient_steps(objective: Objective, summed_rows: float) -> float:
    """For a direction that is as long as the gradient."""
    return 1 / objective.smoothness / summed_rows


def rate_for_unit_steps(objective: Objective, summed_rows: float) -> float:
    """For a direction of about ±1 in every parameter, whatever the gradient's size."""
    largest = np.sqrt(objective.second_moments.diagonal().max())
    return 0.1 / (float(largest) or 1.0)


ASCENT = GradientRule(
    function=ascent, symbol="g", formulas=(), gain_formula="", rate=rate_for_gradient_steps
)

MOMENTUM = GradientRule(
    function=momentum,
    symbol="v",
    formulas=(r"v = \beta\, v' + g",),
    gain_formula=r" / (1-\beta)",
    rate=rate_for_gradient_steps,
    hyperparameters={
        "beta": Hyperparameter("β", 0.9, translatable("The share of its speed that it keeps."))
    },
)

ADAM = GradientRule(
    function=adam,
    symbol="d",
    formulas=(
        r"u = \beta_1 u' + (1-\beta_1)\, g",
        r"s = \beta_2 s' + (1-\beta_2)\, g^2",
        r"d = \frac{u/(1-\beta_1^k)}{\sqrt{s/(1-\beta_2^k)} + 10^{-8}}",
    ),
    gain_formula=r" / (\sqrt{s/(1-\beta_2^k)} + 10^{-8})",
    rate=rate_for_unit_steps,
    hyperparameters={
        "beta1": Hyperparameter(
            "β₁", 0.9, translatable("How long the average gradient remembers.")
        ),
        "beta2": Hyperparameter(
            "β₂", 0.999, translatable("How long the average squared gradient remembers.")
        ),
    },
)


class Optimizer(NamedTuple):
    rule: Rule
    rows: Literal["all", "some", "one"]  # how many a step sees
    title: str
    tip: str


OPTIMIZERS = {
    "batch": Optimizer(
        ASCENT,
        "all",
        translatable("Batch"),
        translatable("Every step looks at all the rows and goes the steepest way."),
    ),
    "stochastic": Optimizer(
        ASCENT,
        "one",
        translatable("Stochastic"),
        translatable("Every step looks at one row: quick, and noisy."),
    ),
    "minibatch": Optimizer(
        ASCENT,
        "some",
        translatable("Mini-batch"),
        translatable("Every step looks at a few rows: cheaper than batch, calmer than stochastic."),
    ),
    "momentum": Optimizer(
        MOMENTUM,
        "all",
        translatable("Momentum"),
        translatable("Keeps part of its speed from step to step, like a ball in a long valley."),
    ),
    "adam": Optimizer(
        ADAM,
        "all",
        translatable("Adam"),
        translatable("Averages the gradient, and gives each parameter a step of about α."),
    ),
    "newton": Optimizer(
        Newton(),
        "all",
        translatable("Newton’s method"),
        translatable("Fits a quadratic to the landscape and jumps to its optimum."),
    ),
}


def optimizer_named(name: str) -> Optimizer:
    if name not in OPTIMIZERS:
        raise InputError(
            "There is no optimizer “{name}”. Choose from: {names}.",
            name=name,
            names=listed(OPTIMIZERS, most=len(OPTIMIZERS)),
        )
    return OPTIMIZERS[name]
