"""A scene: the data, every run's spec, the cursor and the view."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from logitscope.engine.dataset.defaults import default_spec
from logitscope.engine.dataset.spec import Finite, Source, Spec, checked
from logitscope.engine.tables.sources.generated import blank_table

MAX_KEPT_RUNS = 6

Overlay = Literal["best", "normal", "contours", "pulls", "least-squares", "fan"]
Index = Annotated[int, Meta(ge=0, le=2**53)]


class Stage(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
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

    def but(self, **changes: object) -> "Stage":
        return checked(msgspec.structs.asdict(self) | changes, Stage)


class Scene(Struct, frozen=True):
    source: Source
    spec: Spec
    pins: tuple[Spec, ...] = ()  # runs kept to compare, on the same rows and features
    step: int = 0
    view: Stage = Stage()

    @property
    def columns_in_use(self) -> set[str]:
        spec, table = self.spec, self.source.table
        return {table.column(name).name for name in (spec.target, *spec.features)}


def blank_scene() -> Scene:
    table = blank_table()
    spec = default_spec(table).but(scale="none", rate=0.5, stop="steps", limit=300)
    return Scene(Source(table), spec, view=Stage(tool="add"))
