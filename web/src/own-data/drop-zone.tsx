import { useSignal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import { FileButton } from '../ui/fields.js';

type OnFile = (file: File) => unknown;

/** Takes a drag of files away from the browser, which would leave the page to open them. Dragged text passes. */
function catchFiles(event: DragEvent, onFile: OnFile): void {
  if (event.defaultPrevented || !event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  if (event.type === 'drop') onFile(event.dataTransfer.files[0]);
}

/** Handles files that are dropped outside every zone. */
export function useStrayDrops(onFile: OnFile): void {
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['dragover', 'drop'] as const) {
      addEventListener(type, (event) => catchFiles(event, onFile), { signal: listening.signal });
    }
    return () => listening.abort();
  }, [onFile]);
}

export function DropZone(props: { label: string; onFile: OnFile; children: ComponentChildren }) {
  const hovered = useSignal(false);
  const onDrag = (event: DragEvent) => {
    hovered.value = event.type === 'dragover';
    catchFiles(event, props.onFile);
  };
  return (
    <div
      class={`drop-zone ${hovered.value ? 'hovered' : ''}`}
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
    >
      <FileButton label={props.label} onFile={props.onFile} />
      <small>{props.children}</small>
    </div>
  );
}
