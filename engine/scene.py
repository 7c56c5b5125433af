"""A scene: the data, every run's spec, the cursor and the view."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from logitscope.engine.spec import Finite, Source, Spec, checked

Overlay = Literal["best", "normal", "contours", "pulls", "least-squares", "fan"]
Index = Annotated[int, Meta(ge=0, le=2**53)]


class View(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How a run is looked at. Nothing here changes θ."""

    main: Literal["data", "sigmoid", "predictions", "coefficients"] = "data"
    left: Literal["likelihood", "thetas", "path", "predictions"] = "likelihood"
    right: Literal["landscape", "evaluation", "repeats"] = "landscape"
    lower: Literal["left", "right"] = "left"  # the one that stays where there is room for one
    side: Literal["step", "race"] = "step"
    descent: bool = False
    threshold: Annotated[float, Meta(gt=0, lt=1)] = 0.5
    overlays: tuple[Overlay, ...] = ()
    slice: tuple[Index, Index] | None = None  # of many features; None shows the score instead
    zoom: tuple[Finite, Finite, Finite, Finite] | None = None  # left, bottom, right, top
    tool: Literal["look", "add", "spray", "move", "relabel", "delete", "online"] = "look"
    brush: Index = 1  # the class of new points
    costs: bool = False  # the sigmoid view shows each point's cost
    parameters: tuple[Index, Index] | None = None  # the landscape's axes
    gap: bool = False  # the curve shows the gap to the optimum, on a log scale
    log_steps: bool | None = None  # None: for a long run to convergence
    align: Literal["epochs", "steps"] = "epochs"
    judged: Literal["test", "train"] = "test"
    speed: Annotated[int, Meta(ge=0, le=10**9)] = 30  # steps a second; 0 is flat out

    def but(self, **changes: object) -> "View":
        return checked(msgspec.structs.asdict(self) | changes, View)


class Scene(Struct, frozen=True):
    source: Source
    spec: Spec
    pins: tuple[Spec, ...] = ()  # runs kept to compare, on the same rows and features
    step: int = 0
    view: View = View()

    @property
    def columns_in_use(self) -> set[str]:
        spec, table = self.spec, self.source.table
        return {table.column(name).name for name in (spec.target, *spec.features)}
