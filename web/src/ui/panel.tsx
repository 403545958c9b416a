import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';

interface Titled {
  title: string;
  children?: ComponentChildren;
}

export function Intro({ title, children, aside }: Titled & { aside?: ComponentChildren }) {
  return (
    <div class="intro">
      <div>
        <h1>{title}</h1>
        <p>{children}</p>
      </div>
      {aside}
    </div>
  );
}

export function Panel({
  title,
  tools,
  name,
  children,
}: Titled & { tools?: ComponentChildren; name?: string }) {
  const id = useId();
  return (
    <section class={`panel ${name ?? ''}`} aria-labelledby={id}>
      <div class="panel-head">
        <h2 id={id} tabIndex={-1}>
          {title}
        </h2>
        {tools}
      </div>
      {children}
    </section>
  );
}

export const headingOf = (control: Element) => control.closest('.panel')?.querySelector('h2');

/** Keeps the keyboard's place when `control` is about to leave the page. */
export function focusPanelOf(control: Element): void {
  headingOf(control)?.focus({ preventScroll: true });
}

/** A handler for a button that `action` may take off the page. */
export const keepingFocus = (action: () => unknown) => (event: Event) => {
  focusPanelOf(event.target as Element);
  action();
};

/** Shows `message`, if there is one, with `children` as the buttons that put it right. */
export function Problem({ message, children }: { message: string; children?: ComponentChildren }) {
  if (!message) return null;
  return (
    <div class="problem row">
      <p role="alert">{message}</p>
      {children}
    </div>
  );
}

/** Lets wide content scroll sideways, by keyboard too. */
export function Scroller({ title, children }: Titled) {
  return (
    <div class="scroller" role="group" aria-label={title} tabIndex={0}>
      {children}
    </div>
  );
}
