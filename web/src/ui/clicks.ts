/**
 * Makes a double click on a button count as one click. The first click often changes what lies under the
 * pointer, so the second would rate another film, undo the first or close the dialog that it opened.
 * A button that people press quickly on purpose opts out with `data-repeats`.
 */
export function ignoreDoubleClicks(): void {
  const ignoreRepeat = (event: MouseEvent) => {
    if (event.detail < 2 || !(event.target as Element).matches('dialog, button, button *')) return;
    if ((event.target as Element).closest('[data-repeats]')) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener('click', ignoreRepeat, { capture: true });
}
