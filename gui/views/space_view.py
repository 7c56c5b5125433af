"""What the views in three dimensions share: a camera that the stage remembers."""

from logitscope.engine.documents.stage import Camera
from logitscope.gui.base.language import tr
from logitscope.gui.state.session import Session
from logitscope.gui.views.view import View
from logitscope.gui.widgets.parts import explained
from logitscope.gui.widgets.space import Space


class SpaceView(View):
    legend_on_top = True
    usual_camera: Camera = 18, 24

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session)
        self.plot = Space(self.theme, name)
        explained(self.plot, tr("Drag to turn it, or hold Ctrl and press the arrow keys."))
        self.plot.camera_moved.connect(self.refresh)
        self.plot.turned.connect(self._keep_camera)
        self.plot.box.sigResized.connect(self.refresh_soon)
        self._aimed: object = self  # unlike any choice

    @property
    def chosen_camera(self) -> Camera | str | None:
        cameras = self.session.stage.cameras.items()
        return next((camera for name, camera in cameras if name == self.name), None)

    def side_camera(self) -> Camera:
        return 0, 0

    def choose_camera(self, camera: Camera | str | None) -> None:
        cameras = {str(name): each for name, each in self.session.stage.cameras.items()}
        chosen = cameras | {self.name: camera}
        self.session.display.change(cameras={name: each for name, each in chosen.items() if each})

    def aim(self) -> None:
        """The camera glides to a new choice, and jumps only when it is first set."""
        chosen, camera = self.chosen_camera, self.usual_camera
        if isinstance(chosen, tuple):
            camera = chosen
        elif chosen:
            camera = (0, 90) if chosen == "above" else self.side_camera()
        is_new = chosen != self._aimed and self._aimed is not self
        self._aimed = chosen
        if not self.plot.held:
            self.plot.look(camera, glide=is_new and not self.session.playback.recording)

    def _keep_camera(self) -> None:
        turn, tilt = self.plot.camera.round(1).tolist()
        self._aimed = turn, tilt
        self.choose_camera((turn, tilt))
