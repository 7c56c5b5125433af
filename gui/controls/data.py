"""Which data, which classes, and what becomes of the rest of the rows."""

from dataclasses import replace
from functools import partial

import msgspec
import numpy as np
from PySide6.QtWidgets import QCheckBox

from logitscope.engine.base.formatting import short
from logitscope.engine.dataset.classes import MAX_CLASSES
from logitscope.engine.dataset.defaults import retargeted
from logitscope.engine.dataset.spec import Source
from logitscope.engine.tables.sources.bundled import BUNDLED
from logitscope.engine.tables.sources.generated import MAX_SIZE, MIN_SIZE, SHAPES, Recipe
from logitscope.engine.tables.table import COUNT_ROLES, Column, Table
from logitscope.gui.base.language import tr
from logitscope.gui.controls.form import Form, always
from logitscope.gui.controls.notes import RowNotes
from logitscope.gui.dialogs.names import NamesDialog
from logitscope.gui.services.context import Context
from logitscope.gui.widgets.legend import class_icon
from logitscope.gui.widgets.parts import (
    Choice,
    Option,
    Slider,
    button,
    explained,
    label,
    reached_by_tab,
)

_MOST_LABELS = 200
_MOST_TARGET_VALUES = MAX_CLASSES + 1  # NaN counts as one
_FILE, _OPEN = "file", "open"
_REST = True  # among the choices for y = 1, where None is every class for itself


class DataForm(Form):
    def __init__(self, context: Context) -> None:
        session, opener, saver = context.session, context.opener, context.saver
        super().__init__(session, tr("Data"))
        self.opener, self._other_rows = opener, context.other_rows
        self._few_valued: tuple[Table | None, list[Column]] = None, []
        self._icons = [class_icon(session.theme, label, 2) for label in (0, 1)]
        sets = Choice(self._choose_set)
        sets.setAccessibleName(tr("Data set"))
        open_button = button(
            tr("Open…"),
            tr("Open a table or a scene. You can also drop or paste one."),
            opener.browse,
        )
        self.add(
            "data",
            "",
            tr("Real data, made-up data that shows one thing, or a blank canvas."),
            sets,
            open_button,
            sync=lambda: sets.offer(self._sets(), self._current_set()),
        )
        discard = button(
            tr("Discard"), tr("Give up these points and kept runs."), opener.discard, "quiet"
        )
        self.add(
            "data",
            "",
            "",
            button(tr("Save this work…"), tr("Save it as a scene."), saver.save, "link"),
            discard,
            when=lambda: session.documents.current in session.documents.unsaved,
        )
        self.link(
            "data",
            tr("Check how it was read…"),
            tr("See the file as it was read, and change the layout or a column’s role."),
            opener.preview,
            when=lambda: session.documents.current.origin.file,
        )
        self._add_recipe()
        self._add_classes()
        notes = RowNotes(session, opener)
        self.add("rows", "", "", notes, sync=notes.sync)
        self.link(
            "missing",
            tr("Keep them: fill gaps with the mean"),
            tr("Dropping rows with a missing value loses most of this data."),
            lambda: session.documents.change(missing="mean"),
            when=self._loses_most,
        )
        self.fold("data", tr("Missing values, test set"))
        self.setting(
            "missing",
            tr("Missing"),
            tr("What to do with a gap. Means come from the training rows."),
        )
        self.pick(
            "test",
            tr("Test on"),
            tr(
                "Rows that training never sees, drawn hollow. A split takes the same share of "
                "each class."
            ),
            self._tests,
            lambda: (
                _FILE
                if session.documents.current.source.test is not None
                else session.spec.test_share
            ),
            self._choose_test,
        )
        self.whole_number(
            "split_seed",
            tr("Split seed"),
            tr("Another seed holds out other rows."),
            when=lambda: session.spec.test_share and session.documents.current.source.test is None,
        )
        balance = reached_by_tab(QCheckBox(tr("Balance the classes")))
        balance.clicked.connect(lambda on: session.documents.change(balance=on))
        self.add(
            "balance",
            "",
            tr("Give each class the same weight in ℓ, however few rows it has."),
            balance,
            sync=lambda: balance.setChecked(session.spec.balance),
        )
        self.link(
            "data",
            tr("Rename columns and classes…"),
            tr("Use these names in plots, scenes and exports."),
            lambda: NamesDialog(session, self.window()).show(),
            when=always,
        )
        self.note("credit", tr("Credit"), self._credit)

    def _add_recipe(self) -> None:
        def recipe() -> Recipe:
            return self.session.documents.current.origin.recipe or Recipe("")

        def remake(name: str, value: float, gesture: object = None) -> None:
            try:
                changed = msgspec.convert(msgspec.structs.asdict(recipe()) | {name: value}, Recipe)
            except msgspec.ValidationError:
                limits = tr(
                    "There can be {least} to {most:,} points, and a seed is 0 or more.",
                    least=MIN_SIZE,
                    most=MAX_SIZE,
                )
                self.session.messages.say(limits)
            else:
                if generated():  # a file may have arrived in mid-drag
                    self.opener.generate(changed, gesture)

        size, seed = (
            self.number_entry(partial(remake, name), whole=True) for name in ("size", "seed")
        )
        noise = Slider(100, lambda value: remake("noise", value / 100, noise.gesture))
        explained(seed, tr("Another seed draws other points."), tr("Seed"))

        def sync() -> None:
            size.show_text(str(recipe().size))
            seed.show_text(str(recipe().seed))
            noise.show_value(round(recipe().noise * 100))

        def generated() -> bool:
            return self.session.documents.current.origin.recipe is not None

        self.add(
            "recipe",
            tr("Points"),
            tr("How many points to draw."),
            size,
            label(tr("Seed"), "muted"),
            seed,
            sync=sync,
            when=generated,
        )
        self.add("recipe", tr("Noise"), tr("How much the classes blur."), noise, when=generated)
        seed.setFixedWidth(self.session.theme.px(44))

    def _add_classes(self) -> None:
        session = self.session

        def real() -> bool:
            return (
                session.documents.current.origin.recipe is None
                and len(session.documents.current.source.table) > 0
            )

        self.pick(
            "target",
            tr("Target"),
            tr("The column that holds the classes."),
            self._targets,
            lambda: self._target().name,
            lambda name: session.documents.change(
                **retargeted(session.documents.current.source.table, session.spec, name)
            ),
            when=real,
        )
        self.pick(
            "positive",
            "y = 1",
            tr("The positive class: h is the probability of this one."),
            self._positives,
            lambda: session.spec.positive or (_REST if session.spec.negative else None),
            self._choose_positive,
            when=real,
        )
        self.pick(
            "negative",
            "y = 0",
            tr("The negative class. Rows of any other class are left out."),
            self._negatives,
            lambda: session.spec.negative or self._only_other(),
            lambda name: session.documents.change(negative=name),
            when=lambda: real() and (session.spec.positive or session.spec.negative) is not None,
        )
        self.setting(
            "multiclass",
            tr("Model"),
            tr(
                "Softmax shares one unit of probability among the classes; the other fits each "
                "against the rest."
            ),
            when=lambda: not session.problem.binary,
        )

    def _choose_set(self, key: str) -> None:
        self.opener.choose(key)
        self.sync()  # a download may take a while, or fail

    def _current_set(self) -> str:
        document = self.session.documents.current
        return (
            document.identity if document in self.session.documents.unsaved else document.origin.key
        )

    def _sets(self) -> list[Option]:
        document, names = self.session.documents.current, self.session.documents.unsaved.names()
        tip = tr("It stays here until you save or discard it.")
        options = [Option(key, name, tip=tip, short=document.title) for key, name in names.items()]
        if self._current_set() == _FILE:
            options.append(Option(_FILE, document.source.table.name))
        options += [
            Option(key, tr(each.title), tip=tr(each.credit)) for key, each in BUNDLED.items()
        ]
        tip = tr("Downloaded once from the UCI Machine Learning Repository.")
        options.append(Option("colic", tr("Horse colic (download)"), tip=tip))
        options += [Option(key, tr(shape.title)) for key, shape in SHAPES.items()]
        return [*options, Option("blank", tr("Blank canvas"))]

    def _credit(self) -> str:
        key = self.session.documents.current.origin.key
        return tr("Data: {credit}", credit=tr(BUNDLED[key].credit)) if key in BUNDLED else ""

    def _target(self) -> Column:
        return self.session.documents.current.source.table.column(self.session.spec.target)

    def _targets(self) -> list[Option]:
        """Not the measurements and ids, whose first rows already hold too many values."""
        table = self.session.documents.current.source.table
        if self._few_valued[0] is not table:
            heads = ((column, np.unique(column.values[:1000])) for column in table.columns)
            self._few_valued = (
                table,
                [
                    c
                    for c, values in heads
                    if 1 < len(values) <= _MOST_TARGET_VALUES and c.role not in COUNT_ROLES
                ],
            )
        columns = dict.fromkeys([*self._few_valued[1], self._target()])
        return [Option(column.name, self.session.spec.title(column.name)) for column in columns]

    def _labels(self) -> list[str]:
        spec = self.session.spec
        chosen = [name for name in (spec.positive, spec.negative) if name is not None]
        return list(dict.fromkeys([*self._target().labels[:_MOST_LABELS], *chosen]))

    def _only_other(self) -> str | None:
        others = [name for name in self._labels() if name != self.session.spec.positive]
        return others[0] if len(others) == 1 else None

    def _positives(self) -> list[Option]:
        options = [Option(name, self._title(name), self._icons[1]) for name in self._labels()]
        count = len(options)
        options += [Option(_REST, tr("the rest"), self._icons[1])] * (count > 2)
        if 2 < count <= MAX_CLASSES or self.session.spec.positive is None:
            options.append(Option(None, tr("Each of {count} classes", count=count)))
        return options

    def _title(self, label: str) -> str:
        return dict(self.session.spec.class_names).get(label, label)

    def _negatives(self) -> list[Option]:
        names = [name for name in self._labels() if name != self.session.spec.positive]
        rest = (
            [Option(None, tr("the rest"), self._icons[0])]
            if len(names) > 1 and self.session.spec.positive
            else []
        )
        return [Option(name, self._title(name), self._icons[0]) for name in names] + rest

    def _choose_positive(self, name: str | bool | None) -> None:
        spec = self.session.spec
        if name is _REST:
            self.session.documents.change(
                positive=None, negative=spec.negative or self._labels()[0]
            )
            return
        swapped = spec.positive if name == spec.negative else spec.negative
        self.session.documents.change(positive=name, negative=None if name is None else swapped)

    def _loses_most(self) -> bool:
        data = self.session.problem.data
        return self.session.spec.missing == "drop" and data.dropped > data.trained

    def _tests(self) -> list[Option]:
        test = self.session.documents.current.source.test
        shares = sorted({0.2, 0.3, 0.5, self.session.spec.test_share} - {0.0})
        options = [Option(0.0, tr("No test set"))]
        options += [
            Option(share, tr("{percent}% of the rows", percent=short(100 * share, 3)))
            for share in shares
        ]
        options += [] if test is None else [Option(_FILE, test.name)]
        return [*options, Option(_OPEN, tr("A file…"))]

    def _choose_test(self, choice: float | str) -> None:
        session = self.session
        if choice == _OPEN:
            self._other_rows.browse_for_test()
            self.sync()
        elif choice != _FILE:
            document = session.documents.current.but(test_share=choice)
            session.documents.replace(replace(document, source=Source(document.source.table)))
