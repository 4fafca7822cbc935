/**
 * Reads a document as text with refs. Both the Host and the extension send this function's source into a world of the
 * page that the page's own scripts cannot reach, so it may use nothing outside itself.
 */
export function createReader() {
  const words = (text) => new Set(text.split(" "));
  const SKIPPED = words("script style noscript template head option optgroup datalist desc title defs");
  const FIELDS = words("input select textarea");
  const ROLES = words(
    "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem combobox " +
      "textbox searchbox slider spinbutton",
  );
  const PLAIN_INPUTS = words("text email url tel search");
  const BUTTON_INPUTS = words("button submit reset image");
  const ARIA_STATES = ["checked", "selected", "expanded", "pressed", "current", "disabled", "required", "invalid"];
  const SECRET = /pass(word|code|wd|phrase)|pwd|cc-(number|csc)|one-time-code|\b(cv[cv]|t?otp)\b|密码|验证码/i;
  const MOST_OPTIONS = 30;
  const LONGEST_VALUE = 500;
  /** A longer cell lays out a page, and keeps its lines. */
  const LONGEST_PLAIN_CELL = 300;
  // These three pass through the squeezing of white space. Unicode gives them to no character, not even an icon font's.
  const [SPACE, BREAK, CELL] = ["\ufdd0", "\ufdd1", "\ufdd2"];

  const squeeze = (text) => text.replace(/\s+/g, " ").trim();
  const cut = (text, most) => (text.length > most ? `${text.slice(0, most)}…` : text);
  const state = { id: `${Math.random()}`, owner: "", elements: new Map(), entries: new WeakMap() };
  /** A "show password" button turns the field into a text field. */
  const secrets = new WeakSet();
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) if (oldValue === "password") secrets.add(target);
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });

  /** Pages reuse an element for other content. It then needs a new ref. */
  function signatureOf(element) {
    const text = FIELDS.has(element.localName) || element.isContentEditable ? "" : element.textContent.slice(0, 200);
    return `${element.getAttribute("aria-label")} ${element.getAttribute("href")} ${text}`;
  }

  function roleOf(element, tag, style, parentCursor) {
    if (tag === "input") {
      if (BUTTON_INPUTS.has(element.type)) return "button";
      return PLAIN_INPUTS.has(element.type) ? "textbox" : element.type;
    }
    if (tag === "select") return tag;
    const role = element.getAttribute("role");
    if (ROLES.has(role)) return role;
    if (tag === "a" && element.hasAttribute("href")) return "link";
    if (tag === "button" || tag === "summary") return "button";
    const isEditor = element.isContentEditable && (tag === "body" || !element.parentElement?.isContentEditable);
    if (tag === "textarea" || isEditor) return "textbox";
    if (tag === "label" && element.control) {
      return element.control.checkVisibility({ visibilityProperty: true }) ? "" : "label";
    }
    const looksClickable =
      (style.cursor === "pointer" && parentCursor !== "pointer") || element.hasAttribute("onclick");
    return looksClickable && tag !== "body" ? "clickable" : "";
  }

  function givenName(element) {
    const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
    const named = ids.map((id) => element.getRootNode().getElementById(id)?.textContent ?? "").join(" ");
    return squeeze(named || element.getAttribute("aria-label") || "");
  }

  function fieldName(element) {
    const own = (label) => [...label.childNodes].map((node) => (node.contains(element) ? "" : node.textContent));
    const labels = [...(element.labels ?? [])].flatMap(own).join(" ");
    const face = BUTTON_INPUTS.has(element.type) ? element.value || element.alt || element.type : "";
    return squeeze(face || labels || element.placeholder || element.title || element.name || "");
  }

  /** Its text is already its field's name. */
  function repeatsName(label) {
    const field = label.control;
    const isNamedByIt = FIELDS.has(field?.localName) && !BUTTON_INPUTS.has(field.type) && !givenName(field);
    return isNamedByIt && [...label.children].every((child) => child === field);
  }

  function statesOf(element) {
    const control = element.control ?? element;
    let states = "";
    for (const name of ARIA_STATES) {
      const value = control.getAttribute(`aria-${name}`);
      if (control[name] === true || (value && value !== "false")) states += ` ${value === "mixed" ? value : name}`;
      else if (name === "expanded" && value) states += " collapsed";
    }
    if (element.localName === "summary") states += element.parentElement?.open ? " expanded" : " collapsed";
    return states;
  }

  function contentOf(element, role) {
    if (role === "select") {
      const labels = (options) => cut([...options].map((option) => squeeze(option.label)).join(" | "), 2000);
      const more = element.length > MOST_OPTIONS ? ` and ${element.length - MOST_OPTIONS} more` : "";
      return ` = "${labels(element.selectedOptions)}" of: ${labels([...element.options].slice(0, MOST_OPTIONS))}${more}`;
    }
    if (["button", "checkbox", "radio"].includes(role)) return "";
    const value = role === "file" ? [...element.files].map((file) => file.name).join(", ") : element.value;
    // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks exist only in its layout.
    const text = value ?? element.innerText;
    if (!text.trim()) return "";
    const isMasked = getComputedStyle(element).webkitTextSecurity === "disc";
    if (secrets.has(element) || isMasked) return " filled";
    return ` = ${JSON.stringify(cut(text, LONGEST_VALUE)).replaceAll("  ", ` ${SPACE}`)}`;
  }

  /** Of a slider or a spin button that the page draws itself. */
  function positionOf(element) {
    const position = element.ariaValueText ?? element.ariaValueNow;
    return position ? ` = ${JSON.stringify(cut(position, LONGEST_VALUE))}` : "";
  }

  /** `owner` names the observer: another's refs are forgotten. New refs count up from `nextRef`. */
  function observe({ owner, nextRef, onScreen, urls, values }) {
    if (state.owner !== owner) Object.assign(state, { owner, elements: new Map(), entries: new WeakMap() });
    for (const [ref, element] of state.elements) if (!element.isConnected) state.elements.delete(ref);
    const out = [];
    const frames = [];
    let offScreen = false;

    function refOf(element) {
      const signature = signatureOf(element);
      let entry = state.entries.get(element);
      if (entry?.signature !== signature) {
        state.elements.delete(entry?.ref);
        entry = { ref: nextRef++, signature };
        state.entries.set(element, entry);
      }
      state.elements.set(entry.ref, element);
      return entry.ref;
    }

    function isOnScreen(element) {
      const box = element.getBoundingClientRect();
      const seen = box.bottom >= 0 && box.top < innerHeight && box.right >= 0 && box.left < innerWidth;
      offScreen ||= !seen;
      return seen;
    }

    /** For a text in something taller than the screen, such as a log or a plain file. */
    function partOnScreen(node) {
      const range = new Range();
      const boxOf = (from, to) => {
        range.setStart(node, from);
        range.setEnd(node, to);
        return range.getBoundingClientRect();
      };
      const firstWhere = (isPast) => {
        let [low, high] = [0, node.length];
        while (low < high) {
          const middle = (low + high) >> 1;
          if (isPast(middle)) high = middle;
          else low = middle + 1;
        }
        return low;
      };
      const start = firstWhere((at) => boxOf(0, at + 1).bottom > 0);
      const end = firstWhere((at) => boxOf(at, node.length).top >= innerHeight);
      const part = node.data.slice(start, end);
      offScreen ||= part.length < node.length;
      return part;
    }

    function children(element, style, shown, within) {
      const assigned = element.localName === "slot" ? element.assignedNodes() : [];
      const keepsSpace = style.whiteSpaceCollapse === "preserve";
      const hasText = shown && !(element.localName === "details" && !element.open);
      const cursor = style.cursor;
      const isTall = onScreen && hasText && !within && element.offsetHeight > 2 * innerHeight;
      for (const node of assigned.length ? assigned : (element.shadowRoot ?? element).childNodes) {
        if (node.nodeType === Node.ELEMENT_NODE) visit(node, cursor, within);
        else if (node.nodeType === Node.TEXT_NODE && hasText) {
          const text = isTall && node.data.trim() ? partOnScreen(node) : node.data;
          out.push(keepsSpace ? text.replaceAll(" ", SPACE).replaceAll("\n", BREAK) : text);
        }
      }
    }

    function control(element, role, style) {
      const ref = refOf(element);
      const isField = FIELDS.has(element.localName) || element.isContentEditable;
      let name = givenName(element);
      if (isField) {
        name ||= fieldName(element);
        const label = element.localName === "input" ? name : "";
        const hints = `${element.type} ${element.autocomplete} ${element.name} ${element.id} ${label}`;
        if (SECRET.test(hints)) secrets.add(element);
      } else {
        const start = out.length;
        children(element, style, true, role);
        const inside = squeeze(out.splice(start).join("").replaceAll(BREAK, " ").replaceAll(CELL, " "));
        name = name.includes(inside) || inside.length < 2 ? name || inside : squeeze(`${name} ${inside}`);
        name ||= squeeze(element.getAttribute("title") ?? cut(element.getAttribute("href") ?? "", 60));
      }
      const kind = role === "label" ? element.control.type : role;
      const value = values ? (isField ? contentOf(element, role) : positionOf(element)) : "";
      const url = urls && role === "link" && element.href ? ` ${cut(element.href, 500)}` : "";
      out.push(`[${ref} ${kind}${name && ` "${name}"`}${statesOf(element)}${value}${url}]`);
    }

    function visit(element, parentCursor, within) {
      const tag = element.localName;
      if (SKIPPED.has(tag) || element.inert) return;
      const style = getComputedStyle(element);
      const display = style.display;
      // Sites hide the file input, and draw something else that opens it.
      if (display === "none" && tag === "input" && element.type === "file") {
        if (!onScreen || isOnScreen(element.parentElement ?? element)) control(element, "file", style);
        return;
      }
      if (display !== "contents" && !element.checkVisibility()) return;
      const shown = style.visibility === "visible" && (!onScreen || display === "contents" || isOnScreen(element));
      const isCell = display === "table-cell";
      const edge = isCell || display.startsWith("inline") || display === "contents" ? "" : BREAK;
      const role = shown ? roleOf(element, tag, style, parentCursor) : "";
      const start = out.push(isCell ? CELL : edge);
      if (role && !(role === "clickable" && within)) control(element, role, style);
      else if (!shown) children(element, style, false, within);
      else if (tag === "br") out.push(BREAK);
      else if (tag === "iframe" || tag === "frame") {
        if (element.clientWidth > 1 && element.clientHeight > 1) {
          frames.push(refOf(element));
          out.push(`${BREAK}[${frames.at(-1)} frame]${BREAK}`);
        }
      } else if (tag === "img" || tag === "svg" || tag === "canvas") {
        const name = givenName(element) || squeeze(element.alt ?? element.querySelector("title")?.textContent ?? "");
        if (name) out.push(within ? ` ${name} ` : `(image: ${name})`);
        if (tag === "svg") children(element, style, true, within);
      } else {
        const landmark = tag === "dialog" ? tag : element.getAttribute("role");
        if (/^h[1-6]$/.test(tag) && !within) out.push(`${"#".repeat(tag[1])} `);
        else if (/^(alert|dialog|alertdialog)$/.test(landmark) && element.textContent) out.push(`(${landmark}) `);
        children(element, style, !(tag === "label" && repeatsName(element)), within);
      }
      if (isCell) {
        // A row stays on one line, so that `find` gives a value with what it belongs to.
        const cell = out.splice(start).join("");
        const isPlain = !cell.includes(CELL) && squeeze(cell).length <= LONGEST_PLAIN_CELL;
        out.push(isPlain ? cell.replaceAll(BREAK, " ") : cell);
      }
      out.push(edge);
    }

    visit(document.body ?? document.documentElement, "auto", "");
    const lines = out
      .join("")
      .split(BREAK)
      .map((line) => squeeze(line.split(CELL).map(squeeze).join(" | ").replace(/^ \| /, "")).replaceAll(SPACE, " "))
      .filter((line) => /[^\s#|]/.test(line));
    return { text: lines.join("\n").toWellFormed(), refs: [...state.elements.keys()], nextRef, frames, offScreen };
  }

  /** The element, if it is still what was observed. */
  function find(ref) {
    const element = state.elements.get(ref);
    return element?.isConnected && state.entries.get(element).signature === signatureOf(element) ? element : null;
  }

  return { id: state.id, observe, find, squeeze };
}
