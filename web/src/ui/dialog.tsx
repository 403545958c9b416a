import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { headingOf } from './panel.js';

interface DialogProps {
  title: string;
  /** Called once it has closed, or has left the page while open. */
  onClose: () => void;
  children: ComponentChildren;
}

function isOutside({ clientX: x, clientY: y }: MouseEvent, element: Element): boolean {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x < left || x > right || y < top || y > bottom;
}

/** A modal dialog, open from its first render. Escape, its button and a click outside all close it. */
export function Dialog({ title, onClose, children }: DialogProps) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const closeButton = useRef<HTMLButtonElement>(null);
  const close = () => dialog.current?.close();

  useLayoutEffect(() => {
    const opener = document.activeElement;
    const heading = opener && headingOf(opener);
    dialog.current?.showModal();
    return () => {
      onClose();
      // The browser returns the focus to the opener, but what was done in the dialog may have removed that.
      if (!opener?.isConnected) heading?.focus({ preventScroll: true });
    };
  }, []);
  // New content replaces the control that had the focus.
  useLayoutEffect(() => closeButton.current?.focus(), [title]);

  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onClose={onClose}
      onClick={(event) =>
        event.target === event.currentTarget && isOutside(event, event.currentTarget) && close()
      }
    >
      <div class="panel-head">
        <h2 id={id}>{title}</h2>
        <button ref={closeButton} onClick={close}>
          Close
        </button>
      </div>
      {children}
    </dialog>
  );
}
