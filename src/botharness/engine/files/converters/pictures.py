"""Pictures, upright and without metadata, in pieces if scaling one down whole would blur its text."""

import io
import math
from collections.abc import Iterator
from functools import cache, partial

import pi_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from botharness.engine.files.converters.parts import Figure, Parts, Unreadable

#: Providers scale anything larger down to about this.
LONGEST_SIDE = 1568
#: Some providers refuse anything smaller.
_SHORTEST_SIDE = 24
_LARGEST_PNG_BYTES = 400_000
#: Across a scrolling screenshot, at which a desktop's small print can still be read.
_STRIP_WIDTH = 1200
#: Pieces overlap by more than a line of text, so that each line is whole in one of them.
_OVERLAP = 64
_PREVIEW_SIZE = (2048, 16_000)
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF", "HEIF", "ICO", "JPEG2000", "PSD")
_PHOTOS = ("JPEG", "MPO", "HEIF", "AVIF")
_TURNED = (5, 6, 7, 8)
_ORIENTATION = 0x0112

pi_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # The process has a limit on memory, and phones take photos of 200 megapixels.
_MOST_PIXELS = 260_000_000


def opened(content: bytes) -> Image.Image | None:
    try:
        picture = Image.open(io.BytesIO(content), formats=_FORMATS)
    except UnidentifiedImageError:
        return None
    if picture.width * picture.height > _MOST_PIXELS:
        raise Unreadable(f"is too large to read: {picture.width} by {picture.height} pixels.")
    return picture


def whole(content: bytes, size: tuple[int, int] = (LONGEST_SIDE, LONGEST_SIDE)) -> Image.Image:
    if not (picture := opened(content)):
        raise Unreadable("is in a format that cannot be drawn here.")
    picture.draft(None, (min(size), min(size)))
    return _fitted(_flat(picture), size)


def preview(content: bytes) -> bytes:
    return _saved(whole(content, _PREVIEW_SIZE))


def for_model(picture: Image.Image) -> bytes:
    if min(picture.size) < _SHORTEST_SIDE:
        width, height = (max(side, _SHORTEST_SIDE) for side in picture.size)
        picture = ImageOps.expand(picture, (0, 0, width - picture.width, height - picture.height), "white")
    return _saved(picture)


def figures(picture: Image.Image) -> Parts:
    frames = getattr(picture, "n_frames", 1)
    if picture.format == "TIFF" and frames > 1:  # A scanner's or a fax's pages.
        for index in range(frames):
            yield Figure(f"Page {index + 1} of {frames}", partial(_frame, picture, index), "always")
        return
    size = picture.size[::-1] if picture.getexif().get(_ORIENTATION) in _TURNED else picture.size
    is_detailed = picture.format not in _PHOTOS and max(size) > 2.5 * LONGEST_SIDE
    scale = min(1, _STRIP_WIDTH / min(size)) if is_long(*size) else 0.5 if is_detailed else LONGEST_SIDE / max(size)
    picture.draft(None, (math.ceil(picture.width * scale), math.ceil(picture.height * scale)))
    flat = _flat(picture)
    if not is_long(*size):
        is_animated = frames > 1 and picture.format in ("GIF", "PNG", "WEBP")
        label = f"The first of {frames} frames" if is_animated else f"{size[0]} by {size[1]} pixels"
        yield Figure(label, partial(_fitted, flat), "always")
    if is_long(*size) or is_detailed:
        scaled = cache(lambda: _fitted(flat, (math.ceil(size[0] * scale), math.ceil(size[1] * scale))))
        for label, box in pieces(round(size[0] * scale), round(size[1] * scale)):
            draw = partial(lambda box: scaled().crop(box), box)
            yield Figure(label.capitalize(), draw, "always")


def is_long(width: float, height: float) -> bool:
    """Text runs across, so a wide picture bears more scaling than a tall one."""
    return max(width, height) > 1.25 * LONGEST_SIDE and (height > 2.3 * width or width > 3.2 * height)


def pieces(width: int, height: int) -> Iterator[tuple[str, tuple[int, int, int, int]]]:
    """In reading order."""

    def spans(length: int) -> list[tuple[int, int]]:
        count = max(1, math.ceil((length - _OVERLAP) / (LONGEST_SIDE - _OVERLAP)))
        step = (length - _OVERLAP) / count
        return [(round(index * step), round((index + 1) * step) + _OVERLAP) for index in range(count)]

    boxes = [(left, top, right, bottom) for top, bottom in spans(height) for left, right in spans(width)]
    return ((f"part {number} of {len(boxes)}", box) for number, box in enumerate(boxes, 1))


def _frame(picture: Image.Image, index: int) -> Image.Image:
    picture.seek(index)
    return _fitted(_flat(picture))


def _flat(original: Image.Image) -> Image.Image:
    """Grey or RGB."""
    picture = ImageOps.exif_transpose(original)
    if picture.mode.startswith(("I", "F")):  # Converting would clip the levels to white.
        picture = picture.convert("I").convert("F") if picture.mode != "F" else picture
        brightest = float(picture.getextrema()[1])  # type: ignore[arg-type]
        white = next((most for most in (1, 255, 4095, 65535) if brightest <= most), brightest)
        picture = picture.point(lambda level: level * (255.99 / white)).convert("L")
    if picture.has_transparency_data:
        layer = picture.convert("RGBA")
        picture = Image.new("RGB", layer.size, _ground(layer))
        picture.paste(layer, mask=layer)
    elif picture.mode not in ("L", "RGB"):
        picture = picture.convert("L" if picture.mode == "1" else "RGB")
    picture.info = {"is_photo": original.format in _PHOTOS}
    return picture


def _ground(layer: Image.Image) -> str:
    """White, unless all that is drawn is nearly white too."""
    levels = layer.convert("L").histogram(mask=layer.getchannel("A"))
    return "#333" if any(levels) and not any(levels[:224]) else "white"


def _fitted(picture: Image.Image, size: tuple[int, int] = (LONGEST_SIDE, LONGEST_SIDE)) -> Image.Image:
    if (scale := min(size[0] / picture.width, size[1] / picture.height)) >= 1:
        return picture
    width, height = (max(1, round(side * scale)) for side in picture.size)
    return picture.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=2)


def _saved(picture: Image.Image) -> bytes:
    is_photo, picture = picture.info.get("is_photo"), picture.convert("RGB")
    if not is_photo:
        picture.save(lossless := io.BytesIO(), "PNG", compress_level=3)
        if lossless.tell() <= _LARGEST_PNG_BYTES:
            return lossless.getvalue()
    picture.save(lossy := io.BytesIO(), "JPEG", quality=85)
    return lossy.getvalue()
