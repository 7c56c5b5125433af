"""What the floating notice says while tasks overlap."""

from PySide6.QtWidgets import QProgressBar


def test_the_bar_belongs_to_the_task_that_is_named(user):
    notices, user.patient = user.context.notices, False
    for name, share in (("first", 0.25), ("second", 0.5)):
        notices.begin(name, f"The {name}…", lambda: None)
        notices.progress(name, share)
    user.until(notices.isVisible)
    (bar,) = user.visible(QProgressBar, notices)
    notices.progress("first", 0.75)
    assert (user.notice, bar.value()) == ("The second…", 50)
    notices.end("second")
    assert (user.notice, bar.value()) == ("The first…", 75)
