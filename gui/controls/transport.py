"""Play, step, scrub."""

from functools import partial

from PySide6.QtWidgets import QFrame

from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import position
from logitscope.gui.state.playback import SPEEDS
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.parts import (
    Choice,
    Option,
    Slider,
    across,
    button,
    explained,
    label,
    named,
    styled,
)


class Transport(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        playback, theme = session.playback, session.theme
        self.buttons = {
            "restart": button(tr("Restart"), tr("Go back to step 0 (Home)."), playback.restart),
            "back": button(tr("‹ Back"), tr("One step back (←)."), partial(playback.step, -1)),
            "play": button("", tr("Play or pause (Space)."), playback.toggle, "primary"),
            "step": button(tr("Step ›"), tr("One update (→)."), playback.step),
            "epoch": button(
                tr("Epoch »"),
                tr("As many updates as see every row once (Shift+→)."),
                playback.epoch,
            ),
            "end": button(tr("To end"), tr("Go to the last step (End)."), playback.to_end),
        }
        for each in self.buttons.values():
            each.setMinimumHeight(theme.px(30))
        self.buttons["play"].setFixedWidth(theme.px(92))
        self.timeline = explained(
            Slider(0, playback.go_to), tr("Drag to any step of the run."), tr("Timeline")
        )
        self.position = named(label(), tr("Position"))
        self.speed = Choice(lambda speed: session.display.change(speed=speed))
        self.speed.setFixedWidth(theme.px(132))
        explained(self.speed, tr("How fast the run plays."), tr("Speed"))
        row = across(
            *self.buttons.values(), self.timeline, self.position, self.speed, spacing=theme.px(7)
        )
        row.setContentsMargins(12, 8, 12, 8)
        row.setStretchFactor(self.timeline, 1)
        self.setLayout(row)
        styled(self, "card").setAccessibleName(tr("Playback"))
        playback.toggled.connect(self.sync)
        session.changed.connect(self.sync)
        session.moved.connect(self._follow)
        self.sync()

    def sync(self) -> None:
        session = self.session
        self.buttons["play"].setText(tr("Pause") if session.playback.playing else tr("▶  Play"))
        speeds = sorted({*SPEEDS, session.stage.speed}, key=lambda speed: speed or float("inf"))
        self.speed.offer(
            [Option(speed, _speed_name(speed)) for speed in speeds], session.stage.speed
        )
        self._follow()

    def _follow(self) -> None:
        session = self.session
        span = session.cursor.span
        self.timeline.setMaximum(min(span, 2**31 - 1))
        self.timeline.show_value(min(session.cursor.step, self.timeline.maximum()))
        widest = position(session, span)
        self.position.setFixedWidth(
            max(self.position.fontMetrics().horizontalAdvance(widest) + 4, session.theme.px(132))
        )
        self.position.setText(position(session))


def _speed_name(speed: int) -> str:
    if speed <= 1:
        return tr("1 step/s") if speed else tr("Flat out")
    return tr("{speed:,} steps/s", speed=speed)
