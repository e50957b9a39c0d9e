"""Deciding about pictures and keywords. Each function is one gesture, and one step to undo."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
