"""What a new dialog or notice covers on purpose."""

from visionqa.engine.checks.base import Remark
from visionqa.engine.measure.dialogs import can_be_closed, fills_screen, open_dialogs
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name
from visionqa.engine.measure.snapshot import Node

NOTICE_TOP = 0.7  # of the screen's height


def belongs_to_dialog(scene: Scene, node: Node) -> bool:
    dialogs = scene.remember(open_dialogs)
    is_backdrop = node.layer >= 0 and scene.twin(node) is None and fills_screen(node)
    return bool(dialogs) and (is_backdrop or any(dialog.contains(node) for dialog in dialogs))


def closable_notice(scene: Scene, cover: Node, covered: Node) -> Remark | None:
    """A notice at the foot of the screen hides only the end of a page that scrolls, until it is closed."""
    notice, screen = scene.page.node(cover.layer), scene.page.screen
    if not (notice and scene.before and scene.twin(notice) is None and notice.box.y >= screen.height * NOTICE_TOP):
        return None
    is_at_the_end = covered.layer < 0 and covered.box.y > screen.height
    if is_at_the_end and can_be_closed(scene, [notice]):
        return Remark("dialog", notice, f"A notice, {name(notice)}, covers the end of the page until it is closed.")
    return None


def is_veiled(scene: Scene, node: Node) -> bool:
    """Whether it lies under a dialog, whose backdrop dims the page on purpose."""
    dialogs = scene.remember(open_dialogs)
    return (
        bool(dialogs) and not any(dialog.contains(node) for dialog in dialogs) and scene.cause(node, paint=True) is None
    )
