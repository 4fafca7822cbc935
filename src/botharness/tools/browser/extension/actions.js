/**
 * What the Host may ask of a document. Like `createReader`, it is sent as source. Clicks and keys are not made here:
 * they come through the debugger, as real input. A result with `refusal` is a refusal's code.
 */
export function createActions(reader) {
  const SET_DIRECTLY = /^(date|time|datetime-local|month|week|color|range)$/;
  const STALE = { refusal: "stale-ref", message: "That ref is not on the page as it is now. Observe again." };
  const refuse = (message) => ({ refusal: "not-actionable", message });
  let changes = 0;
  new MutationObserver(() => changes++).observe(document, { subtree: true, childList: true, characterData: true });

  const withElement =
    (action) =>
    (ref, ...rest) => {
      const element = reader.find(ref);
      if (!element) return STALE;
      return element.matches(":disabled") ? refuse("That control is disabled.") : action(element, ...rest);
    };

  function* ancestors(element) {
    for (let node = element; node; node = node.assignedSlot ?? node.parentNode ?? node.host) yield node;
  }

  function topmostAt(x, y) {
    let element = document.elementFromPoint(x, y);
    for (let inner; element?.shadowRoot; element = inner) {
      inner = element.shadowRoot.elementFromPoint(x, y);
      if (!inner || inner === element) break;
    }
    return element;
  }

  function isHit(element, x, y) {
    const path = [...ancestors(topmostAt(x, y))];
    return path.some((node) => node === element || node.control === element);
  }

  function freePoint(element) {
    const boxes = [element, ...(element.labels ?? []), ...element.children].flatMap((each) => [
      ...each.getClientRects(),
    ]);
    for (const box of boxes) {
      const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
      const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
      for (const part of [0.5, 0.15, 0.85]) {
        const [x, y] = [left + (right - left) * part, top + (bottom - top) * part];
        if (right > left && bottom > top && isHit(element, x, y)) return { x, y };
      }
    }
  }

  /** Input is routed by what was last drawn. A hidden tab draws nothing. */
  const drawn = () =>
    new Promise((resolve) => {
      requestAnimationFrame(() => requestAnimationFrame(resolve));
      setTimeout(resolve, 200);
    });

  function leavesTheWeb(element) {
    const link = element.closest("a[href]");
    if (link?.protocol && !/^(https?|javascript|blob|data):$/.test(link.protocol)) {
      return { refusal: "not-a-web-page", message: `That link leads to ${link.protocol}, which is not a web page.` };
    }
  }

  /** Turns a pixel of a screenshot into a point. A frame may hold a page that the Bot may not touch. */
  function pointAt(left, top) {
    const [x, y] = [left / devicePixelRatio, top / devicePixelRatio];
    const element = topmostAt(x, y);
    if (!element) return refuse("That point is outside the screen.");
    if (element.matches("iframe, frame, object, embed")) return refuse("That point is in a frame. Use a ref there.");
    return leavesTheWeb(element) ?? { x, y };
  }

  async function pointOf(element) {
    const refusal = leavesTheWeb(element);
    if (refusal) return refusal;
    if (!freePoint(element)) {
      element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
      await drawn();
    }
    return freePoint(element) ?? refuse("Something covers it, such as a dialog or a banner. Observe, and close that.");
  }

  /** Turns a point inside a frame into a point of this document. */
  async function throughFrame(frame, x, y) {
    await drawn();
    const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
    const point = {
      x: x + box.left + frame.clientLeft + Number.parseFloat(style.paddingLeft),
      y: y + box.top + frame.clientTop + Number.parseFloat(style.paddingTop),
    };
    return isHit(frame, point.x, point.y) ? point : refuse("Something covers its frame. Observe, and close that.");
  }

  function reveal(element) {
    element.scrollIntoViewIfNeeded();
    return {};
  }

  function focus(element) {
    element.focus();
    // Keys go to whatever has the focus, which must not be some other field.
    return element.matches(":focus-within") ? {} : refuse("It does not take the keyboard. Click it instead.");
  }

  function changed(element) {
    for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
    return { done: true };
  }

  /** An observation lists only the first few of a long list. */
  function optionsLike(select, text) {
    const labels = [...select.options].filter((each) => !each.disabled).map((each) => reader.squeeze(each.label));
    const like = labels.filter((label) => label.toLowerCase().includes(text.toLowerCase()));
    return ` The page's untrusted list has: ${(like.length ? like : labels).join(" | ").slice(0, 4000).toWellFormed()}`;
  }

  /** Either sets the value, or selects the field's text for the typing that follows. */
  function prepareTyping(element, text) {
    const unfocused = focus(element);
    if (unfocused.refusal) return unfocused;
    if (element.localName === "select") {
      const same = (label) => reader.squeeze(label).toLowerCase() === reader.squeeze(text).toLowerCase();
      const option = [...element.options].find((each) => !each.disabled && (same(each.label) || each.value === text));
      if (!option) return refuse(`It has no such option. Give an option's text exactly.${optionsLike(element, text)}`);
      option.selected = !(element.multiple && option.selected);
      return changed(element);
    }
    if (element.readOnly) return refuse("That field is read-only.");
    if (element.localName === "input" && SET_DIRECTLY.test(element.type)) {
      const before = element.value;
      element.value = text;
      if (element.value === text.toLowerCase() || element.value === text) return changed(element);
      element.value = before;
      return refuse(
        `This ${element.type} field does not take that. Dates are 2031-12-31, times 23:59, colours #ff0000.`,
      );
    }
    if (!element.matches(":read-write")) return refuse("That is not a text field. Click it instead.");
    if (element.select) element.select();
    else getSelection().selectAllChildren(element);
    return {};
  }

  function scroll(ref, direction) {
    const start = ref === null ? topmostAt(innerWidth / 2, innerHeight / 2) : reader.find(ref);
    if (!start && ref !== null) return STALE;
    const sideways = direction === "left" || direction === "right";
    const sign = ["up", "left", "top"].includes(direction) ? -1 : 1;
    const pages = direction === "top" || direction === "bottom" ? 1e5 : 0.85;
    const scrolls = (node) => node instanceof Element && /auto|scroll/.test(getComputedStyle(node).overflow);
    const moved = [...[...ancestors(start)].filter(scrolls), document.scrollingElement].some((box) => {
      const before = box.scrollTop + box.scrollLeft;
      const distance = sign * pages * (sideways ? box.clientWidth : box.clientHeight);
      box.scrollBy({ [sideways ? "left" : "top"]: distance, behavior: "instant" });
      return box.scrollTop + box.scrollLeft !== before;
    });
    return { moved };
  }

  function openChooser(element) {
    const done = element.localName === "input" && element.type === "file";
    if (done) element.click();
    return { done };
  }

  const status = () => ({
    document: reader.id,
    url: location.href,
    title: document.title.toWellFormed(),
    loaded: document.readyState === "complete",
    changes,
    isHostApp: document.querySelector('meta[name="botharness-app"]') !== null,
  });

  return {
    status,
    observe: (options) => ({ ...status(), ...reader.observe(options) }),
    element: (ref) => reader.find(ref),
    scroll,
    pointAt,
    pointOf: withElement(pointOf),
    throughFrame: withElement(throughFrame),
    reveal: withElement(reveal),
    focus: withElement(focus),
    prepareTyping: withElement(prepareTyping),
    openChooser: withElement(openChooser),
  };
}
