"""The stage: all that is on screen, as one value. Nothing here changes θ."""

from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from logitscope.engine.dataset.spec import Finite, checked

Index = Annotated[int, Meta(ge=0, le=2**53)]
Share = Annotated[float, Meta(gt=0, lt=1)]
Width = Annotated[int, Meta(ge=100, le=2000)]  # in pixels at the usual text size
Text = str | Annotated[dict[str, str], Meta(min_length=1)]  # or one for each language
Camera = tuple[Annotated[float, Meta(ge=-360, le=360)], Annotated[float, Meta(ge=0, le=90)]]

Place = Literal["main", "left", "right"]
Panel = Literal["settings", "numbers", "lower"]
Overlay = Literal["best", "normal", "contours", "pulls", "least-squares", "fan"]
ViewName = Literal[
    "data", "surface", "lift", "sigmoid", "coefficients", "likelihood", "thetas", "path",
    "predictions", "landscape", "hill", "evaluation", "repeats", "product", "gradient", "neuron",
    "odds", "losses", "images", "effect", "ratios", "why", "models", "check", "practice",
]  # fmt: skip
Control = Literal[
    "data", "recipe", "target", "positive", "negative", "multiclass", "rows", "missing", "test",
    "split_seed", "across", "up", "features", "scale", "degree", "lift", "intercept", "preset",
    "optimizer", "rate", "start", "stop", "decay", "gradient", "order", "batch_size", "knobs",
    "loss", "balance", "penalty", "strength", "seed", "compare", "tool", "overlays", "walk",
    "diagnosis", "wording", "check",
]  # fmt: skip
Figure = Literal["fit", "accuracy", "best", "theta", "step", "race", "diagnosis"]
Veil = Literal["future"] | Figure | ViewName
Button = Literal["restart", "back", "play", "forward", "epoch", "end", "timeline", "speed"]
Mark = Literal["boundary", "optimum", "arrow", "now", "best"]

PLACES: tuple[Place, ...] = get_args(Place)


class Pointer(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A label with a line to one thing: a part of the window, or something in a view."""

    label: Text = ""
    at: Control | Figure | Button | None = None
    view: ViewName | None = None  # for a row or a mark, None is every view that shows it
    row: Index | None = None  # as the table numbers it, from 1
    mark: Mark | None = None
    place: tuple[Finite, Finite] | None = None  # on the view's axes

    def __post_init__(self) -> None:
        inside = sum(each is not None for each in (self.row, self.mark, self.place))
        if inside > 1 or bool(self.at) == bool(inside or self.view):
            raise ValueError("a pointer needs just one of `at`, `row`, `mark`, `place` and `view`")
        if self.place and not self.view:
            raise ValueError("a pointer's `place` needs a `view`")


class Stage(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    # What is where.
    main: ViewName = "data"
    left: ViewName = "likelihood"
    right: ViewName = "landscape"
    lower: Literal["left", "right"] = "left"  # the one that stays where there is room for one
    side: Literal["step", "race"] = "step"
    chosen: Place | None = None  # the one to enlarge
    enlarged: bool | None = None  # None: in presenter mode
    only: tuple[Place | Literal["numbers", "transport"], ...] = ()  # if any, all else is gone
    plain: bool = False  # words stand for symbols that a beginner has not met
    folded: tuple[Panel, ...] = ()
    settings_width: Width | None = None  # for these four, None leaves the divider where it is
    numbers_width: Width | None = None
    lower_share: Share | None = None
    right_share: Share | None = None
    sliders: bool = False  # for θ

    # What is hidden, and what is singled out.
    veiled: tuple[Veil, ...] = ()
    pointers: Annotated[tuple[Pointer, ...], Meta(max_length=20)] = ()
    ghost: bool = False  # the state before the last change stays in sight

    # Within the views.
    descent: bool = False
    threshold: Share = 0.5
    overlays: tuple[Overlay, ...] = ()
    slice: tuple[Index, Index] | None = None  # of many features; None shows the score instead
    zoom: tuple[Finite, Finite, Finite, Finite] | None = None  # left, bottom, right, top
    tool: Literal["look", "add", "spray", "move", "relabel", "delete", "online"] = "look"
    brush: Index = 1  # the class of new points
    cameras: dict[ViewName, Camera | Literal["above", "side"]] = {}  # turn and tilt, in degrees
    costs: bool = False  # the sigmoid view shows each point's cost
    parameters: tuple[Index, Index] | None = None  # the landscape's axes
    log_odds: Annotated[float, Meta(ge=-1e6, le=1e6)] = 1.0  # on the rulers, with no row selected
    effect: str | None = None  # the feature across the effect view
    effect_by: str | None = None  # the category with a curve for each level; "" for none
    held: dict[str, Finite] = {}  # the other features there; a category by its level's number
    logit: bool = False  # the effect is shown in log-odds
    unit: Literal["round", "one", "sd"] = "round"  # that an odds ratio is for
    curve: Literal["precision", "calibration"] = "precision"  # beside the ROC curve
    summed: bool = False  # λ is shown as it stands beside a summed loss
    gap: bool = False  # the curve shows the gap to the optimum, on a log scale
    log_steps: bool | None = None  # None: for a long run to convergence
    align: Literal["epochs", "steps"] = "epochs"
    judged: Literal["test", "train"] = "test"
    practice: Annotated[int, Meta(ge=0, lt=2**31)] = 1  # the seed of the exercise
    speed: Annotated[int, Meta(ge=0, le=10**9)] = 30  # steps a second; 0 is flat out

    def but(self, **changes: object) -> "Stage":
        return checked(msgspec.structs.asdict(self) | changes, Stage)

    @property
    def views(self) -> dict[Place, ViewName]:
        """A view that is named twice stays where it is not the default, and the other gives way."""
        named = {place: getattr(self, place) for place in PLACES}
        if len({*named.values()}) == len(named):
            return named
        views: dict[Place, ViewName] = {}
        for place in sorted(PLACES, key=lambda place: named[place] == _USUAL[place]):
            spare = (name for name in _USUAL.values() if name not in named.values())
            choices = named[place], *spare
            views[place] = next(name for name in choices if name not in views.values())
        return {place: views[place] for place in PLACES}

    def showing(self, name: ViewName, place: Place) -> "Stage":
        """If the view is already in another place, the two change places."""
        views = self.views
        moved: dict[str, object] = {
            other: views[place] if view == name else view for other, view in views.items()
        }
        moved |= {place: name, "chosen": place, "lower": self.lower if place == "main" else place}
        return self.but(**moved)

    def for_checking(self) -> "Stage":
        """The verdict large, and under it the two boundaries."""
        stage = self.showing("data", "left").showing("check", "main")
        stage = stage.but(only=["main"] * bool(self.only))
        return stage.but(
            side="race", align="steps", gap=False, log_steps=False, chosen=None, lower_share=0.36
        )


_USUAL: dict[Place, ViewName] = {place: getattr(Stage(), place) for place in PLACES}
