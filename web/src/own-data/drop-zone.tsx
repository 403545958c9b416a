import { useSignal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { FileButton } from '../ui/fields.js';

interface DropZoneProps {
  label: string;
  onFile: (file: File) => unknown;
  children: ComponentChildren;
}

export function DropZone({ label, onFile, children }: DropZoneProps) {
  const hovered = useSignal(false);
  const hover = (over: boolean) => (event: DragEvent) => {
    event.preventDefault();
    hovered.value = over;
  };
  const drop = (event: DragEvent) => {
    hover(false)(event);
    const file = event.dataTransfer?.files[0];
    if (file) onFile(file);
  };
  return (
    <div
      class={`drop-zone ${hovered.value ? 'hovered' : ''}`}
      onDragOver={hover(true)}
      onDragLeave={hover(false)}
      onDrop={drop}
    >
      <FileButton label={label} onFile={onFile} />
      <small>{children}</small>
    </div>
  );
}
