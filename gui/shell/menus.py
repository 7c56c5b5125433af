"""The menu bar, and with it every keyboard shortcut."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from logitscope.engine.documents.lesson import bundled_lessons, in_language, open_lesson
from logitscope.gui.base.language import LANGUAGES, current_language, tr
from logitscope.gui.dialogs.help import show_credits, show_shortcuts
from logitscope.gui.services.context import Context
from logitscope.gui.shell.workspace import Workspace
from logitscope.gui.state.commands import continue_from_here, keep_run
from logitscope.gui.widgets.parts import Item, live_menu


class Menus(QMenuBar):
    def __init__(self, window: QWidget, context: Context, workspace: Workspace) -> None:
        super().__init__()
        self._window, self._context, self._workspace = window, context, workspace
        self.commands: dict[str, QAction] = {}
        self._add_file(self.addMenu(tr("&File")))
        self._add_edit(self.addMenu(tr("&Edit")))
        self._add_run(self.addMenu(tr("&Run")))
        self._add_view(self.addMenu(tr("&View")))
        self._list(self, tr("&Lessons"), self._lessons)
        menu = self.addMenu(tr("&Help"))
        self._add(
            menu,
            "shortcuts",
            tr("Keyboard shortcuts"),
            lambda: show_shortcuts(window, [*self.commands.values()]),
            "F1",
        )
        self._add(menu, "about", tr("About and credits"), partial(show_credits, window))
        window.addActions([*self.commands.values()])  # so that the keys work with the bar hidden

    def _add(
        self, menu: QMenu, name: str, text: str, act: Callable[[], object], *keys: str
    ) -> QAction:
        action = self.commands[name] = menu.addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda: act())
        return action

    def _list(
        self, parent: QMenu | QMenuBar, title: str, items: Callable[[], Iterator[Item]]
    ) -> None:
        menu = live_menu(parent, items)
        menu.setTitle(title)
        parent.addMenu(menu)

    def _add_file(self, menu: QMenu) -> None:
        context, window, exporter = self._context, self._window, self._context.exporter
        self._add(menu, "open", tr("Open…"), context.opener.browse, "Ctrl+O")
        self._list(menu, tr("Open recent"), self._recent)
        self._add(menu, "save", tr("Save scene…"), context.saver.save, "Ctrl+S")
        menu.addSeparator()
        self._list(menu, tr("Save as PNG"), partial(self._pictures, exporter.png, whole=True))
        self._list(menu, tr("Save as SVG"), partial(self._pictures, exporter.svg, whole=False))
        self._list(menu, tr("Save as GIF"), partial(self._pictures, exporter.gif, whole=True))
        self._add(menu, "history", tr("Save the history as CSV…"), exporter.history)
        menu.addSeparator()
        self._add(menu, "quit", tr("Quit"), window.close, "Ctrl+Q")

    def _add_edit(self, menu: QMenu) -> None:
        context = self._context
        self._add(menu, "undo", tr("Undo"), context.session.documents.undo, "Ctrl+Z")
        self._add(
            menu, "redo", tr("Redo"), context.session.documents.redo, "Ctrl+Shift+Z", "Ctrl+Y"
        )
        menu.addSeparator()
        self._add(
            menu,
            "paste",
            tr("Paste a table"),
            lambda: context.opener.take(QGuiApplication.clipboard().mimeData()),
            "Ctrl+V",
        )
        self._list(
            menu,
            tr("Copy picture"),
            partial(self._pictures, context.exporter.copy_picture, whole=True),
        )
        self._add(
            menu, "python", tr("Copy as Python"), context.exporter.copy_python, "Ctrl+Shift+C"
        )

    def _add_run(self, menu: QMenu) -> None:
        session, playback = self._context.session, self._context.session.playback
        self._add(menu, "play", tr("Play or pause"), playback.toggle, "Space")
        self._add(menu, "step", tr("Step forward"), playback.step, "Right", "PgDown")
        self._add(menu, "back", tr("Step back"), partial(playback.step, -1), "Left", "PgUp")
        self._add(menu, "epoch", tr("One epoch"), playback.epoch, "Shift+Right")
        self._add(
            menu, "epoch-back", tr("One epoch back"), partial(playback.epoch, -1), "Shift+Left"
        )
        self._add(menu, "restart", tr("Restart"), playback.restart, "Home")
        self._add(menu, "end", tr("To end"), playback.to_end, "End")
        menu.addSeparator()
        self._add(
            menu,
            "continue",
            tr("Continue from here"),
            partial(continue_from_here, session),
            "Ctrl+Return",
        )
        self._add(
            menu, "keep", tr("Keep this run to compare"), partial(keep_run, session), "Ctrl+K"
        )

    def _add_view(self, menu: QMenu) -> None:
        session, preferences = self._context.session, self._context.preferences
        descent = self._add(
            menu,
            "descent",
            tr("Descend the cost J = −ℓ"),
            lambda: session.display.change(descent=not session.stage.descent),
            "Ctrl+J",
        )
        descent.setCheckable(True)
        menu.aboutToShow.connect(lambda: descent.setChecked(session.stage.descent))
        menu.addSeparator()
        self._add(
            menu,
            "present",
            tr("Presenter mode"),
            lambda: preferences.present(not preferences.presenting),
            "F11",
        )
        leave = self._add(
            menu, "leave", tr("Leave presenter mode"), partial(preferences.present, False), "Esc"
        )
        leave.setVisible(preferences.presenting)
        self._add(
            menu, "larger", tr("Larger text"), partial(preferences.enlarge, 1), "Ctrl++", "Ctrl+="
        )
        self._add(menu, "smaller", tr("Smaller text"), partial(preferences.enlarge, -1), "Ctrl+-")
        menu.addSeparator()
        self._list(
            menu,
            tr("Theme"),
            partial(self._choices, "theme", {"light": tr("Light"), "dark": tr("Dark")}),
        )
        self._list(menu, "Language / 语言", partial(self._choices, "language", LANGUAGES))

    def _choices(self, name: str, titles: dict[str, str]) -> Iterator[Item]:
        preferences = self._context.preferences
        for value, title in ({"system": tr("As the system")} | titles).items():
            yield Item(
                title, partial(preferences.set_look, name, value), preferences.get(name) == value
            )

    def _recent(self) -> Iterator[Item]:
        for path in self._context.preferences.recent:
            yield Item(path.name, partial(self._context.opener.open, path), tip=str(path))

    def _pictures(self, export: Callable[..., None], whole: bool) -> Iterator[Item]:
        workspace = self._workspace
        titled = workspace.titled_views()
        for title, view in titled:
            yield Item(title, partial(export, [view]))
        if len(titled) > 1:
            yield Item(tr("All the plots"), partial(export, [view for _, view in titled]))
        if whole:
            yield Item(tr("The whole window"), partial(export, workspace))

    def _lessons(self) -> Iterator[Item]:
        context = self._context
        for number, path in enumerate(bundled_lessons(), 1):
            title = in_language(open_lesson(path).title, current_language())
            yield Item(f"{number}. {title}", partial(context.tutor.start, path))
        yield Item(tr("Open a lesson…"), context.opener.browse_for_lesson)
        if context.tutor.lesson:
            yield Item(tr("Leave the lesson"), context.tutor.leave)
