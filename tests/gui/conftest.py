from support.gui_driver import launch

__all__ = ["launch"]
