import { algorithms } from 'latentrec';
import { Input, Select } from '../ui/fields.js';
import { algorithmNames } from './algorithms.js';
import type { Draft, FieldSpec } from './draft.js';

function OptionField({ draft, name, spec }: { draft: Draft; name: string; spec: FieldSpec }) {
  const field = { label: name, hint: spec.meaning, onValue: (text: string) => draft.enter(name, text) };
  if (spec.kind === 'choice') {
    return (
      <Select
        {...field}
        value={draft.text(name) || String(spec.default)}
        choices={spec.choices.map(String)}
      />
    );
  }
  return (
    <Input
      {...field}
      type="number"
      value={draft.text(name)}
      min={spec.min}
      max={spec.max}
      step={spec.kind === 'integer' ? 1 : 'any'}
      placeholder={String(spec.default ?? 'auto')}
    />
  );
}

export function AlgorithmChoice({ draft }: { draft: Draft }) {
  const algorithm = draft.algorithm.value;
  return (
    <Select
      label="Algorithm"
      hint={algorithms[algorithm].summary}
      value={algorithm}
      choices={algorithmNames}
      onValue={(chosen) => (draft.algorithm.value = chosen)}
    />
  );
}

/** A field for each option of the chosen algorithm, as the library's table describes it. */
export function OptionFields({ draft }: { draft: Draft }) {
  return (
    <div class="field-grid options">
      {draft.fields.value.map(([name, spec]) => (
        <OptionField key={`${draft.algorithm.value} ${name}`} draft={draft} name={name} spec={spec} />
      ))}
    </div>
  );
}
