import shlex
from typing import Annotated

from msgspec import Meta

from botharness.core.errors import InvalidInput
from botharness.core.tool import tool
from botharness.engine.sessions.toolbox import ToolCall, WithImages
from botharness.tools.computer.desktop import Button, Direction
from botharness.tools.computer.keys import typable
from botharness.tools.computer.service import Computer
from botharness.tools.gui.keys import Chord

Word = Annotated[str, Meta(max_length=4000, pattern=r"^[^\x00]*$")]

looking = tool(family="computer", listed=False)
acting = tool(family="computer", listed=False, effects=True)


@looking
async def computer_observe(call: ToolCall, computer: Computer, /, text: bool = True) -> WithImages:
    """See the desktop: a picture, its windows, and with `text` its words and where they are."""
    async with computer.driving(call, "observe", "") as driver:
        return await driver.report(text_room=call.room // 2 if text else 0)


@acting
async def computer_open(
    call: ToolCall,
    computer: Computer,
    /,
    program: Word,
    arguments: Annotated[tuple[Word, ...], Meta(max_length=50)] = (),
) -> WithImages:
    """Start a desktop program by its name, such as xterm or TextEdit, and bring its window to the front."""
    summary = f"{next(iter(program.split()), '')}, {len(arguments)} arguments"
    async with computer.driving(call, "observe", summary, shlex.join([program, *arguments])) as driver:
        came = await driver.open(program, list(arguments))
        return await driver.report("" if came else "It was started, but no new window has come.")


@acting
async def computer_focus(call: ToolCall, computer: Computer, /, window: int) -> WithImages:
    """Bring a desktop window to the front, by its id, so that keys go to it."""
    async with computer.driving(call, "act", f"window {window}") as driver:
        await driver.focus(window)
        return await driver.report()


@acting
async def computer_click(
    call: ToolCall,
    computer: Computer,
    /,
    x: int,
    y: int,
    button: Button = "left",
    count: Annotated[int, Meta(ge=1, le=3)] = 1,
) -> WithImages:
    """Click on the desktop, in pixels of its picture."""
    async with computer.driving(call, "act", f"{button} at {x},{y}{f', {count} times' * (count > 1)}") as driver:
        at = driver.point(x, y)
        await driver.acting().click(at, button, count)
        return await driver.report()


@acting
async def computer_drag(call: ToolCall, computer: Computer, /, x: int, y: int, to_x: int, to_y: int) -> WithImages:
    """Drag on the desktop with the left button."""
    async with computer.driving(call, "act", f"{x},{y} to {to_x},{to_y}") as driver:
        start, end = driver.point(x, y), driver.point(to_x, to_y)
        await driver.acting().drag(start, end)
        return await driver.report()


@acting
async def computer_scroll(
    call: ToolCall,
    computer: Computer,
    /,
    x: int,
    y: int,
    direction: Direction = "down",
    notches: Annotated[int, Meta(ge=1, le=50)] = 5,
) -> WithImages:
    """Turn the mouse wheel over a point of the desktop."""
    async with computer.driving(call, "act", f"{direction} at {x},{y}") as driver:
        at = driver.point(x, y)
        await driver.acting().scroll(at, direction, notches)
        return await driver.report()


@acting
async def computer_type(call: ToolCall, computer: Computer, /, text: str, submit: bool = False) -> WithImages:
    """Type up to 5,000 characters into the desktop's focused window. `submit` then presses Enter."""
    text = typable(text)
    async with computer.driving(call, "act", f"{len(text)} characters", text) as driver:
        await driver.type(text)
        if submit:
            await driver.acting().press(Chord((), "enter"))
        return await driver.report()


@acting
async def computer_press_key(call: ToolCall, computer: Computer, /, key: str) -> WithImages:
    """Press a key on the desktop, such as Enter, Escape, Down, Control+s or Meta+q."""
    chord = Chord.parse(key)
    async with computer.driving(call, "act", chord.summary, key) as driver:
        await driver.acting().press(chord)
        return await driver.report()


@looking
async def computer_verify(
    call: ToolCall,
    computer: Computer,
    /,
    title: str = "",
    text: str = "",
    absent: bool = False,
    seconds: Annotated[float, Meta(ge=0, le=60)] = 5,
) -> WithImages:
    """Check what an action did on the desktop. Waits up to `seconds` for a window whose title has `title`, and for
    `text` on the screen, or with `absent` for them to go. Case and spaces are ignored.
    """
    title, text = title.strip(), text.strip()
    if not (title or text):
        raise InvalidInput("Give `title`, `text` or both.")
    async with computer.driving(call, "observe", "") as driver:
        if await driver.verify(title, text, absent=absent, seconds=seconds):
            return await driver.report("Verified.")
        return await driver.report("NOT verified.", text_room=call.room // 2 if text else 0)
