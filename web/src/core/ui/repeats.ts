const BACKDROP = ".dialog-overlay";
const CONTROLS = `button, a, label, summary, [type=checkbox], [role^=menuitem], ${BACKDROP}`;

function ignore(event: Event): void {
  if (!(event.target instanceof Element && event.target.closest(CONTROLS))) return;
  event.preventDefault();
  event.stopPropagation();
}

/**
 * Makes a double click, or a held Enter, press once. The second press would repeat the action, or land on what the
 * first put in its place: a confirmation, the next row's button, or the backdrop that closes the new dialog.
 */
export function ignoreRepeatedPresses(): void {
  addEventListener("click", (event) => event.detail > 1 && ignore(event), { capture: true });
  // Pressing the backdrop would also take the focus out of the dialog's field.
  addEventListener("mousedown", (event) => {
    if (event.detail > 1 && event.target instanceof Element && event.target.matches(BACKDROP)) event.preventDefault();
  });
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && ignore(event), { capture: true });
}
