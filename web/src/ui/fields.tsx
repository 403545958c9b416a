import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';

interface FieldProps<Value> {
  label: string;
  hint?: string;
  value: Value;
  onValue: (value: Value) => void;
}

interface Wiring {
  id: string;
  'aria-describedby'?: string;
}

function Field(props: { label: string; hint?: string; children: (wiring: Wiring) => ComponentChildren }) {
  const id = useId();
  const hintId = props.hint && `${id}-hint`;
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      {props.children({ id, 'aria-describedby': hintId })}
      {hintId && <small id={hintId}>{props.hint}</small>}
    </div>
  );
}

interface InputProps extends FieldProps<string> {
  type?: 'text' | 'search' | 'number' | 'range';
  placeholder?: string;
  list?: string;
  min?: number;
  max?: number;
  step?: number | 'any';
}

export function Input({ label, hint, onValue, ...attributes }: InputProps) {
  return (
    <Field label={label} hint={hint}>
      {(wiring) => (
        <input
          {...wiring}
          {...attributes}
          autocomplete="off"
          onInput={(event) => onValue(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

interface SelectProps<Value> extends FieldProps<Value> {
  choices: readonly Value[];
  /** The wording for the choice `''`. */
  blank?: string;
}

export function Select<Value extends string>({
  value,
  onValue,
  choices,
  blank,
  ...field
}: SelectProps<Value>) {
  return (
    <Field {...field}>
      {(wiring) => (
        <select {...wiring} value={value} onChange={(event) => onValue(event.currentTarget.value as Value)}>
          {choices.map((choice) => (
            <option key={choice} value={choice}>
              {choice || blank}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Checkbox({ label, value, onValue }: FieldProps<boolean>) {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={value} onChange={(event) => onValue(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

interface FileButtonProps {
  label: string;
  disabled?: boolean;
  multiple?: boolean;
  onFiles: (files: File[]) => unknown;
}

export function FileButton({ label, onFiles, ...attributes }: FileButtonProps) {
  return (
    <label class="button">
      {label}
      <input
        type="file"
        class="visually-hidden"
        {...attributes}
        onChange={({ currentTarget: input }) => {
          if (input.files?.length) onFiles([...input.files]);
          // Otherwise choosing the same file again, after mending it, would not count as a change.
          input.value = '';
        }}
      />
    </label>
  );
}

export function Form({
  onSubmit,
  children,
}: {
  onSubmit: (form: Element) => unknown;
  children: ComponentChildren;
}) {
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(event.currentTarget);
      }}
    >
      {children}
    </form>
  );
}
