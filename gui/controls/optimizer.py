"""How the objective is climbed. An optimizer's own controls follow from its rule."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from logitscope.engine.base.formatting import parse_list, short
from logitscope.engine.dataset.spec import PRESET_NOTES, PRESETS, Spec, preset_of
from logitscope.engine.model.losses import LOSSES
from logitscope.engine.optim.rule import Hyperparameter
from logitscope.engine.optim.rules import OPTIMIZERS, Optimizer
from logitscope.gui.base.language import tr
from logitscope.gui.controls.form import Form
from logitscope.gui.controls.log_slider import LogSlider, rate_in_force, rate_slider
from logitscope.gui.state.labels import CHOICES, optimizer_name
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.parts import Choice, Entry, Option, explained, reached_by_tab


class OptimizerForm(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Optimizer"))
        presets = Choice(self._apply_preset, quiet=True)
        self.beside_title(
            "preset",
            explained(
                presets, tr("Settings from a textbook or a lab, for any data."), tr("Preset")
            ),
            lambda: presets.offer(self._presets(), preset_of(session.spec)),
        )
        self.pick(
            "optimizer",
            "",
            tr("The rule that turns the gradient into a step."),
            lambda: [
                Option(key, optimizer_name(key, session.stage.descent), tip=tr(kind.tip))
                for key, kind in OPTIMIZERS.items()
                if session.spec.loss == "logistic" or not kind.rule.second_order
            ],
            lambda: session.spec.optimizer,
            self._choose_optimizer,
        ).setAccessibleName(tr("Optimizer"))
        self.safe = reached_by_tab(QCheckBox(tr("safe")))
        explained(self.safe, tr("Let α follow the data: a rate that cannot overshoot."))
        self.safe.clicked.connect(self._toggle_safe)
        self.log_slider(rate_slider(session), self.safe)
        self._add_start()
        self._add_stop()
        self.link(
            "order",
            tr("Stop learning online"),
            tr("Train on all the points again, not only on those clicked."),
            self._leave_online,
            when=self._online,
        )
        self.fold("optimizer", tr("Loss, schedule, penalty"))
        self.pick(
            "loss",
            tr("Loss"),
            tr("What training improves. The three rivals show why the likelihood is used."),
            lambda: [Option(value, tr(text)) for value, text in CHOICES["loss"].items()],
            lambda: session.spec.loss,
            self._choose_loss,
        )
        self._add_schedule()
        self.setting(
            "penalty",
            tr("Penalty"),
            tr("A price on large θ. L2 shrinks them all; L1 sets some to exactly zero."),
        )
        strength = LogSlider(
            session,
            "strength",
            tr("Strength λ"),
            tr("The price. The intercept never pays it. scikit-learn’s C is 1 / (mλ)."),
            (-5, 1),
            lambda: session.spec.strength,
            lambda: session.problem.objective.observations if session.stage.summed else 1.0,
        )
        self.log_slider(strength, when=lambda: session.spec.penalty != "none")
        summed = reached_by_tab(QCheckBox(tr("λ for the summed loss")))
        summed.clicked.connect(lambda on: session.display.change(summed=on))
        self.add(
            "strength",
            "",
            tr("As in Andrew Ng’s course: m times the λ for the mean. The penalty is the same."),
            summed,
            sync=lambda: summed.setChecked(session.stage.summed),
            when=lambda: session.spec.penalty != "none" and session.display.controls is None,
        )
        self.whole_number(
            "seed",
            tr("Seed"),
            tr("The same seed gives the same random start and the same order of rows."),
            when=lambda: self._kind().rows != "all" or session.spec.start == "random",
        )

    def sync(self) -> None:
        self.safe.setChecked(self.session.spec.rate is None)
        # No α is safe from overshooting a corner.
        self.safe.setText(tr("safe") if LOSSES[self.session.spec.loss].is_smooth else tr("usual"))
        super().sync()

    def _add_start(self) -> None:
        session = self.session
        self.pick(
            "start",
            tr("Start"),
            tr("θ at step 0. It changes the path, but never the optimum."),
            lambda: [Option(value, tr(text)) for value, text in CHOICES["start"].items()],
            lambda: session.spec.start,
            self._choose_start,
        )
        typed = Entry(self._type_start)
        self.add(
            "start",
            "θ =",
            tr("One number for each θ, in the data’s own units, with spaces between."),
            typed,
            sync=lambda: typed.show_text(" ".join(map(short, session.spec.typed))),
            when=lambda: session.spec.start == "typed",
        )

    def _add_stop(self) -> None:
        session = self.session
        limit = self.number_entry(lambda value: session.documents.change(limit=value), whole=True)
        explained(limit, tr("How many steps or epochs."), tr("Length"))
        unit = Choice(lambda stop: session.documents.change(stop=stop))
        unit.setMinimumWidth(1)  # it gives way to a long number

        def sync() -> None:
            unit.offer(
                [Option(value, tr(text)) for value, text in CHOICES["stop"].items()],
                session.spec.stop,
            )
            limit.show_text(text := str(session.spec.limit))
            limit.setFixedWidth(session.theme.px(max(70, 22 + 8.5 * len(text))))
            limit.setVisible(session.spec.stop != "convergence")

        tip = tr("When the run ends. An epoch is as many rows as the data has.")
        self.add(
            "stop",
            tr("Stop"),
            tip,
            unit,
            before=limit,
            sync=sync,
            when=lambda: self.session.spec.order not in ("online", "given"),
        )

    def _add_schedule(self) -> None:
        self.setting(
            "decay",
            tr("Schedule"),
            tr("A shrinking α lets noisy steps settle. i counts the steps within an epoch."),
        )
        self.setting(
            "gradient",
            tr("Gradient"),
            tr("The sum is the mean times the number of rows, so it needs a smaller α."),
            when=lambda: self._kind().rows != "one" and not self._kind().rule.second_order,
        )
        self.setting(
            "order",
            tr("Rows"),
            tr("The order in which steps visit the rows."),
            when=lambda: self._kind().rows != "all",
        )
        self.whole_number(
            "batch_size",
            tr("Batch size"),
            tr("How many rows each step sees."),
            when=lambda: self._kind().rows == "some",
        )
        for key, kind in OPTIMIZERS.items():
            for name, hyperparameter in kind.rule.hyperparameters.items():
                self._add_hyperparameter(key, name, hyperparameter)

    def _add_hyperparameter(
        self, optimizer: str, name: str, hyperparameter: Hyperparameter
    ) -> None:
        session = self.session
        entry = self.number_entry(partial(self._set_hyperparameter, name))
        self.add(
            "knobs",
            hyperparameter.symbol,
            tr(hyperparameter.tip),
            entry,
            sync=lambda: entry.show_text(
                short(dict(session.spec.knobs).get(name, hyperparameter.default))
            ),
            when=lambda: session.spec.optimizer == optimizer,
        )

    def _kind(self) -> Optimizer:
        return OPTIMIZERS.get(self.session.spec.optimizer, OPTIMIZERS["batch"])

    def _online(self) -> bool:
        return self.session.spec.order == "online"

    def _presets(self) -> list[Option]:
        options = [Option(name, name, tip=tr(PRESET_NOTES[name])) for name in PRESETS]
        options.append(
            Option("", tr("Defaults"), tip=tr("The settings that any new table opens with."))
        )
        return options if preset_of(self.session.spec) else [Option(None, tr("Presets")), *options]

    def _apply_preset(self, name: str | None) -> None:
        spec = self.session.spec
        usual = Spec(target=spec.target, features=()).settings(
            {key for each in PRESETS.values() for key in each}
        )
        self.session.documents.change(**usual if name == "" else PRESETS.get(name or "", {}))

    def _choose_optimizer(self, key: str) -> None:
        """α carries over among the plain gradient rules; to the others it means something else."""
        alike = OPTIMIZERS[key].rule is self._kind().rule
        self.session.documents.change(
            optimizer=key, **({} if alike else {"rate": None, "decay": "none"})
        )

    def _choose_loss(self, loss: str) -> None:
        needs_curvature = self._kind().rule.second_order and loss != "logistic"
        plain = {"optimizer": "batch", "rate": None} if needs_curvature else {}
        self.session.documents.change(loss=loss, **plain)

    def _toggle_safe(self) -> None:
        self.session.documents.change(
            rate=rate_in_force(self.session) if self.session.spec.rate is None else None
        )

    def _choose_start(self, start: str) -> None:
        if start == "typed" and self.session.spec.start != "typed":
            self.session.documents.change(
                start=start, typed=self.session.snapshot.own_theta.ravel().tolist()
            )
        else:
            self.session.documents.change(start=start)

    def _type_start(self, text: str) -> None:
        try:
            typed = parse_list(text)
        except ValueError:
            self.session.messages.say(tr("“{text}” is not a list of numbers.", text=text))
        else:
            self.session.documents.change(typed=typed)

    def _set_hyperparameter(self, name: str, value: float) -> None:
        self.session.documents.change(
            knobs=sorted((dict(self.session.spec.knobs) | {name: value}).items())
        )

    def _leave_online(self) -> None:
        self.session.display.change(tool="look")
        self.session.documents.change(order="shuffle")
