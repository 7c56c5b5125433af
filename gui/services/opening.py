"""Getting data into the window. Until it has been read and trained on, the old work stands."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from uuid import uuid4

import numpy as np
from PySide6.QtCore import QMimeData

from logitscope.engine.analysis.pixels import pixel_columns
from logitscope.engine.base.jobs import Job, job_of
from logitscope.engine.base.messages import InputError, Message, Remedy
from logitscope.engine.checking.printout import Printout
from logitscope.engine.dataset.defaults import bundled_spec, default_spec
from logitscope.engine.dataset.rereading import changes_for, layout_in_force
from logitscope.engine.dataset.spec import PRESETS, Source
from logitscope.engine.documents.scene import Scene, blank_scene
from logitscope.engine.documents.scene_file import SUFFIX, open_scene, scene_from
from logitscope.engine.documents.stage import Stage
from logitscope.engine.tables.layout import Layout, Pasted
from logitscope.engine.tables.sources.bundled import BUNDLED, bundled_table
from logitscope.engine.tables.sources.generated import SHAPES, Recipe, generated_table
from logitscope.engine.tables.table import Table
from logitscope.gui.base.language import tr, tr_message
from logitscope.gui.base.preferences import Preferences, own_folder
from logitscope.gui.services.notices import Notices
from logitscope.gui.services.prompts import TABLES, Prompts
from logitscope.gui.state.document import Document, Origin
from logitscope.gui.state.documents import Arrival
from logitscope.gui.state.session import Session
from logitscope.gui.state.tutor import Tutor


def _reading(source: Path | Pasted, layout: Layout | None) -> Job[Table]:
    """The readers are imported by the job, which keeps them out of the launch."""
    from logitscope.engine.tables.reading import reading

    return (yield from reading(source, layout))


def _guess(source: Path | Pasted) -> Layout:
    from logitscope.engine.tables.reading import open_table_file

    return open_table_file(source).guess()


def _doing(source: Path | Pasted) -> str:
    return tr("Reading “{name}”…", name=source.name) if isinstance(source, Path) else tr("Reading…")


def _suited(stage: Stage, scene: Scene) -> Stage:
    """With no view in sight that means nothing for this data."""
    if "check" in stage.views.values() and scene.printout is None:
        stage = stage.but(**Stage().views, lower_share=0.4)
    if pixel_columns(scene.source.table, scene.spec.target):
        return stage.showing("images", "main").but(chosen=None)
    return stage.showing("data", "main").but(chosen=None) if stage.main == "images" else stage


class Opener:
    def __init__(
        self,
        session: Session,
        tutor: Tutor,
        notices: Notices,
        prompts: Prompts,
        preferences: Preferences,
    ) -> None:
        self.session, self.tutor, self.preferences = session, tutor, preferences
        self.notices, self.prompts = notices, prompts

    def choose(self, key: str) -> None:
        """An entry of the data menu."""
        session = self.session
        session.worker.cancel("open")  # or a file still being read would replace this choice
        self.notices.end("open")
        if document := session.documents.unsaved.get(key):
            self._return_to(document)
        elif key == "colic":
            self._download_colic()
        elif key in SHAPES:
            before = session.documents.current.origin.recipe
            recipe = Recipe(key, before.size) if before else Recipe(key)
            table = generated_table(recipe)
            self._show(Scene(Source(table), default_spec(table)), Origin(key, recipe))
        elif key in BUNDLED:
            self._show(Scene(Source(bundled_table(key)), bundled_spec(key)), Origin(key))
        elif key == "blank":
            self._show(blank_scene(), Origin(key))

    def discard(self) -> None:
        """Give up the unsaved work on show. Its data stays, unless it has no other home."""
        document = self.session.documents.current
        documents = self.session.documents
        documents.unsaved.discard(document)
        if document.origin.only_copy:
            before = (each for each in reversed(documents.history.past) if not each.manual_changes)
            if other := next(before, None):
                self._return_to(other)
            else:
                self.choose("iris")
        else:
            plain = document.but(edits=(), order=document.spec.order.replace("online", "shuffle"))
            self.session.documents.replace(replace(plain, pins=(), identity=uuid4().hex))
        self.notices.say(tr("Discarded."), (tr("Undo"), self.session.documents.undo), briefly=True)

    def generate(self, recipe: Recipe, gesture: object = None) -> None:
        """The same kind of data with another size, noise or seed. The settings and cursor stay."""

        def show(table: Table) -> None:
            document = self.session.documents.current
            if document.origin.key == recipe.shape:
                origin = Origin(recipe.shape, recipe)
                self._go_on(
                    replace(document.but(edits=()), source=Source(table), origin=origin), gesture
                )

        self.session.worker.keep_up(
            "generate", job_of(generated_table, recipe), show, recipe.size <= 20_000
        )

    def browse(self) -> None:
        kinds = f"{tr('Tables and scenes')} ({TABLES} *{SUFFIX})"
        if path := self.prompts.file_to_open(tr("Open"), kinds):
            self.open(path)

    def browse_for_lesson(self) -> None:
        if path := self.prompts.file_to_open(tr("Open a lesson"), f"{tr('Lessons')} (*.toml)"):
            self.tutor.start(path)

    def open(self, source: Path | Pasted, layout: Layout | None = None) -> None:
        suffix = source.suffix.casefold() if isinstance(source, Path) else ""
        if isinstance(source, Path) and suffix == ".toml":
            self.tutor.start(source)
        elif isinstance(source, Path) and suffix == SUFFIX:
            self.notices.run(
                "open",
                _doing(source),
                job_of(open_scene, source),
                partial(self._scene_read, source),
            )
        else:
            self._read(source, layout, partial(self._table_read, source, layout))

    def receive(self, content: bytes) -> Printout | None:
        """Show a scene from another program, and give any history that is still to be checked."""
        scene = scene_from(content, "-")
        self._show(Scene(scene.source, scene.spec), Origin())
        return scene.printout

    def take(self, content: QMimeData) -> None:
        """What was dropped or pasted: a file, or cells from a spreadsheet."""
        files = [url.toLocalFile() for url in content.urls() if url.isLocalFile()]
        if files:
            self.open(Path(files[0]))
        elif content.text().strip():
            self.open(Pasted(content.text()))
        else:
            self.notices.say(tr("There is no table to paste. Copy some cells first."), briefly=True)

    def preview(
        self,
        source: Path | Pasted | None = None,
        layout: Layout | None = None,
        problem: Message | None = None,
    ) -> None:
        from logitscope.gui.dialogs.preview import PreviewDialog

        document, amend = self.session.documents.current, None
        if source is None:
            source, layout = document.origin.file, document.origin.layout
            amend = partial(layout_in_force, table=document.source.table, spec=document.spec)
        if source is not None:
            window, worker = self.prompts.window, self.session.worker
            dialog = PreviewDialog(
                source,
                window,
                layout,
                worker=worker,
                problem=problem,
                amend=amend,
                browse=partial(self.prompts.table_to_open, tr("Open a file of labels")),
            )
            dialog.chosen.connect(partial(self._reread if amend else self.open, source))
            dialog.finished.connect(dialog.deleteLater)
            dialog.show()

    def apply(self, remedy: Remedy) -> None:
        document = self.session.documents.current
        if remedy.spec:
            self.session.documents.change(**remedy.spec)
        elif source := document.origin.file:
            amend = partial(layout_in_force, table=document.source.table, spec=document.spec)
            self._remedy(source, document.origin.layout, remedy, self._reread, amend)

    def _remedy(
        self,
        source: Path | Pasted,
        layout: Layout | None,
        remedy: Remedy,
        read: Callable[[Path | Pasted, Layout], object],
        amend: Callable[[Layout], Layout] = lambda layout: layout,
    ) -> None:
        """Read it as before, but for this."""
        guessing = job_of(lambda: layout or _guess(source))
        self.notices.run(
            "open",
            _doing(source),
            guessing,
            lambda old: read(source, replace(amend(old), **remedy.layout)),
        )

    def _read(
        self, source: Path | Pasted, layout: Layout | None, done: Callable[[Table], object]
    ) -> None:
        if isinstance(source, Path):
            self.prompts.protect(source)
        if layout and layout.labels_file:
            self.prompts.protect(layout.labels_file)
        failed = partial(self._refused, source, layout)
        self.notices.run("open", _doing(source), _reading(source, layout), done, failed)

    def _reread(self, source: Path | Pasted, layout: Layout) -> None:
        def use(table: Table) -> None:
            document = self.session.documents.current
            if document.origin.file != source:  # other data has been opened meanwhile
                return self._table_read(source, layout, table)
            table = replace(table, name=document.source.table.name)
            document = document.but(**changes_for(table, document.source.table, document.spec))
            pins = (
                pin if all(map(table.has_column, pin.features)) else pin.on_data_of(document.spec)
                for pin in document.pins
            )
            document, origin = (
                replace(document, pins=tuple(pins)),
                replace(document.origin, layout=layout),
            )
            return self._go_on(
                replace(document, source=Source(table, document.source.test), origin=origin)
            )

        self._read(source, layout, use)

    def _go_on(self, document: Document, gesture: object = None) -> None:
        """The same settings on a new table. Edits that it cannot take stay in the data list."""
        before = self.session.documents.current
        if document.spec.edits != before.spec.edits:
            document = replace(document, identity=uuid4().hex)
        self.session.documents.replace(document, gesture)
        self._point_back_to(before)

    def _return_to(self, document: Document) -> None:
        self.tutor.leave()
        if document is not self.session.documents.current:
            stage = _suited(self.session.stage.but(zoom=None), document.scene())
            self.session.documents.replace(document, None, Arrival(0, stage))

    def _point_back_to(self, before: Document) -> None:
        session = self.session
        if (
            before in session.documents.unsaved
            and before.identity != session.documents.current.identity
        ):
            self.notices.say(
                tr("Your unsaved work is at the top of the data list."),
                (tr("Go back to it"), partial(self.choose, before.identity)),
                briefly=True,
            )

    def _show(
        self,
        scene: Scene,
        origin: Origin,
        keep_view: bool = True,
        refused: Callable[[Exception], object] | None = None,
    ) -> None:
        session, tutor = self.session, self.tutor
        if origin.key == "file":
            tutor.leave()
        before = session.documents.current
        if keep_view:
            kept = {
                name: getattr(session.stage, name)
                for name in ("descent", "speed", "main", "left", "right")
            }
            scene = Scene(scene.source, scene.spec, view=_suited(scene.view.but(**kept), scene))
        session.documents.open(scene, origin, refused)
        self._point_back_to(before)

    def _scene_read(self, path: Path, scene: Scene) -> None:
        self.preferences.remember(path)
        self._show(scene, Origin(), keep_view=False)
        self.session.documents.unsaved.mark_saved(self.session.documents.current)

    def _table_read(self, source: Path | Pasted, layout: Layout | None, table: Table) -> None:
        if isinstance(source, Path):
            self.preferences.remember(source)
        else:
            table = replace(table, name=tr(table.name))
        spec = default_spec(table)
        origin = Origin(file=source, layout=layout, only_copy=isinstance(source, Pasted))
        self._show(
            Scene(Source(table), spec),
            origin,
            refused=partial(self._untrainable, Scene(Source(table), spec), origin),
        )

    def _untrainable(self, scene: Scene, origin: Origin, error: Exception) -> None:
        """The table was read, but its first guesses cannot be trained on."""
        table, spec = scene.source.table, scene.spec
        self.session.documents.unsaved.discard(
            self.session.documents.current
        )  # pasted, but never shown
        gaps = sum(np.isnan(table.column(name).values) for name in spec.features)
        if isinstance(error, InputError) and error.message.remedy and origin.file:
            remedy = error.message.remedy
            again = partial(self._remedy, origin.file, origin.layout, remedy, self.open)
            self.notices.say(tr_message(error.message), (tr_message(remedy.title), again))
        elif isinstance(error, InputError) and spec.features and np.mean(gaps > 0) > 0.5:
            filled = Scene(scene.source, spec.but(missing="mean"))
            self.notices.say(
                tr_message(error.message),
                (tr("Fill gaps with the mean"), partial(self._show, filled, origin)),
            )
        elif origin.file:
            self._refused(origin.file, origin.layout, error)

    def _refused(self, source: Path | Pasted, layout: Layout | None, error: Exception) -> None:
        if isinstance(error, InputError) and (isinstance(source, Pasted) or source.is_file()):
            offer = (
                tr("Check how it was read…"),
                partial(self.preview, source, layout, error.message),
            )
            self.notices.say(tr_message(error.message), offer)
        else:
            self.session.messages.report(error)

    def _download_colic(self) -> None:
        from logitscope.engine.tables.sources import colic

        def pick() -> None:
            if paths := self.prompts.files_to_open(tr("Pick the two horse colic files")):
                self.notices.run(
                    "open", tr("Reading…"), job_of(colic.colic_from_files, paths), show
                )

        def show(tables: tuple[Table, Table]) -> None:
            spec = default_spec(tables[0]).but(**PRESETS["mlia-colic"])
            self._show(Scene(Source(*tables), spec), Origin("colic"))

        def failed(error: Exception) -> None:
            if isinstance(error, InputError):
                self.notices.say(tr_message(error.message), (tr("Pick the files…"), pick))
            else:
                self.session.messages.report(error)

        job = job_of(colic.colic_tables, own_folder() / "horse-colic", colic.URL)
        self.notices.run("open", tr("Fetching the horse colic data…"), job, show, failed)
