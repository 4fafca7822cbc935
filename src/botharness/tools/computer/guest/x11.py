"""The windows, pointer and keyboard of the guest's own X server, through Xlib and XTEST."""

import ctypes
from ctypes import POINTER, byref, c_int, c_long, c_uint, c_ulong, c_void_p
from typing import Any

_BACKGROUND = 0x2F3542
_CLIENT_MESSAGE, _TO_WINDOW_MANAGER = 33, 0b11 << 19
#: Media keys, given over to characters that the keyboard lacks.
_SPARE_KEYS = range(150, 200), range(208, 256)
_VOID = 0xFFFFFF
_IGNORE_ERRORS = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)(lambda *_: 0)


class _Message(ctypes.Structure):
    _fields_ = (
        *(("type", c_int), ("serial", c_ulong), ("sent", c_int), ("display", c_void_p), ("window", c_ulong)),
        *(("kind", c_ulong), ("format", c_int), ("data", c_long * 24)),
    )


class Display:
    def __init__(self, name: str) -> None:
        self._x, self._test = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self._x.XOpenDisplay.restype = c_void_p
        self._x.XKeysymToKeycode.restype = ctypes.c_ubyte
        self._x.XSetErrorHandler(_IGNORE_ERRORS)  # A window may close at any time.
        self._display = c_void_p(self._x.XOpenDisplay(name.encode()))
        self._root = c_ulong(self._x.XDefaultRootWindow(self._display))
        self._spare = [(code, shift) for shift in (True, False) for codes in _SPARE_KEYS for code in codes]
        self._bound: dict[str, tuple[int, bool]] = {}
        self._held: set[int] = set()

    def is_managed(self) -> bool:
        return bool(self._property(self._root, "_NET_DESKTOP_VIEWPORT"))

    def paint(self) -> None:
        self._x.XSetWindowBackground(self._display, self._root, c_ulong(_BACKGROUND))
        self._x.XClearWindow(self._display, self._root)

    def sync(self) -> None:
        self._x.XSync(self._display, False)

    def windows(self) -> list[dict[str, Any]]:
        """The front one first."""
        found = []
        for number in reversed(self._property(self._root, "_NET_CLIENT_LIST_STACKING")):
            window, other, unused = c_ulong(number), byref(c_ulong()), byref(c_int())
            x, y, width, height = c_int(), c_int(), c_uint(), c_uint()
            self._x.XGetGeometry(
                self._display, window, other, unused, unused, byref(width), byref(height), unused, unused
            )
            self._x.XTranslateCoordinates(self._display, window, self._root, 0, 0, byref(x), byref(y), other)
            title = bytes(self._property(window, "_NET_WM_VISIBLE_NAME") or self._property(window, "WM_NAME"))
            box = {"x": x.value, "y": y.value, "width": width.value, "height": height.value}
            found.append({"id": number, "title": title.decode(errors="replace"), **box})
        return found

    def focus(self, window: int) -> None:
        message = _Message(type=_CLIENT_MESSAGE, window=window, kind=self._atom("_NET_ACTIVE_WINDOW"), format=32)
        message.data[0] = 2  # As a pager asks, which a window manager always obeys.
        self._x.XSendEvent(self._display, self._root, False, c_long(_TO_WINDOW_MANAGER), byref(message))

    def move(self, x: int, y: int) -> None:
        self._test.XTestFakeMotionEvent(self._display, 0, x, y, c_ulong(0))

    def button(self, button: int, down: bool) -> None:
        (self._held.add if down else self._held.discard)(button)
        self._test.XTestFakeButtonEvent(self._display, button, down, c_ulong(0))

    def release(self) -> None:
        for button in list(self._held):
            self.button(button, False)

    def press(self, keys: list[str]) -> None:
        """Each is a character or a keysym's name. They go down in order, and come up in reverse."""
        codes = list(dict.fromkeys(code for key in keys for code in self._codes(key)))
        for down, order in ((True, codes), (False, codes[::-1])):
            for code in order:
                self._test.XTestFakeKeyEvent(self._display, code, down, c_ulong(0))

    def bind(self, keys: list[str]) -> None:
        """Call it before `press`. Gives each character that the keyboard lacks a spare key, with or without Shift.

        A key keeps its character as long as it can, since a busy program looks it up well after the press.
        """
        before = set(self._bound)
        for key in (key for key in keys if not key.isascii()):
            slot = self._bound.pop(key, None) or (self._spare.pop() if self._spare else None)
            self._bound[key] = slot or self._bound.pop(next(iter(self._bound)))
        if before != set(self._bound):  # All at once, because every program rereads the keyboard after a change.
            symbols = {slot: ord(key) | (0x1000000 if ord(key) > 0xFF else 0) for key, slot in self._bound.items()}
            for codes in _SPARE_KEYS:
                table = [symbols.get((code, shift), _VOID) for code in codes for shift in (False, True)]
                self._x.XChangeKeyboardMapping(self._display, codes[0], 2, (c_ulong * len(table))(*table), len(codes))

    def _codes(self, key: str) -> list[int]:
        if key in self._bound:
            code, shift = self._bound[key]
        else:
            symbol = ord(key) if len(key) == 1 else self._x.XStringToKeysym(key.encode())
            code = self._x.XKeysymToKeycode(self._display, c_ulong(symbol))
            shift = self._x.XkbKeycodeToKeysym(self._display, code, 0, 0) != symbol
        return [*self._codes("Shift_L"), code] if shift else [code]

    def _atom(self, name: str) -> c_ulong:
        return c_ulong(self._x.XInternAtom(self._display, name.encode(), False))

    def _property(self, window: c_ulong, name: str) -> list[int]:
        bits, count, data = c_int(), c_ulong(), c_void_p()
        wanted = (window, self._atom(name), c_long(0), c_long(200), False, c_ulong(0))
        answers = (byref(c_ulong()), byref(bits), byref(count), byref(c_ulong()), byref(data))
        if self._x.XGetWindowProperty(self._display, *wanted, *answers) or not data:
            return []
        items = ctypes.cast(data, POINTER(c_ulong)) if bits.value == 32 else ctypes.cast(data, POINTER(ctypes.c_ubyte))
        values = list(items[: count.value])
        self._x.XFree(data)
        return values
