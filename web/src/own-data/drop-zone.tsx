import { useSignal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import { FileButton } from '../ui/fields.js';

type OnFiles = (files: File[]) => unknown;

/** Takes a drag of files away from the browser, which would leave the page to open them. Dragged text passes. */
function catchFiles(event: DragEvent, onFiles: OnFiles): void {
  if (event.defaultPrevented || !event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  if (event.type === 'drop') onFiles([...event.dataTransfer.files]);
}

/** Handles files that are dropped outside every zone. */
export function useStrayDrops(onFiles: OnFiles): void {
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['dragover', 'drop'] as const) {
      addEventListener(type, (event) => catchFiles(event, onFiles), { signal: listening.signal });
    }
    return () => listening.abort();
  }, [onFiles]);
}

export function DropZone(props: { label: string; onFiles: OnFiles; children: ComponentChildren }) {
  const hovered = useSignal(false);
  const onDrag = (event: DragEvent) => {
    hovered.value = event.type === 'dragover';
    catchFiles(event, props.onFiles);
  };
  return (
    <div
      class={`drop-zone ${hovered.value ? 'hovered' : ''}`}
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
    >
      <FileButton multiple label={props.label} onFiles={props.onFiles} />
      <small>{props.children}</small>
    </div>
  );
}
