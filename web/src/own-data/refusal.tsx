import { keepingFocus, Problem } from '../ui/panel.js';
import { kinds, type Kind } from './kinds.js';
import { ReadOptionsForm } from './read-options.js';
import { labelOf } from './wording.js';

/** Why the last file of a kind was not read, and the controls that may put it right. */
export function Refusal({ kind }: { kind: Kind }) {
  const { refused } = kind.slot;
  if (!refused.value) return null;
  const { file, options, refusal } = refused.value;
  const other = kinds[kind.other];
  const dismiss = () => (refused.value = undefined);
  const move = () => {
    dismiss();
    void other.read({ file });
  };
  const control = refusal.option === 'encoding' ? 'Choose its encoding below.' : 'Choose its columns below.';
  const columnless = refusal.columns.map((column) => ({ column, role: '' as const }));

  return (
    <div class="stack refusal" role="group" aria-label={`${file.name} was not read`}>
      <Problem message={`${file.name}: ${refusal.problem} ${refusal.option ? control : ''}`} />
      {refusal.suggestions.map((suggestion) => (
        <p key={suggestion.purpose} class="note row">
          <button
            onClick={keepingFocus(() => kind.read({ file, options: { ...options, ...suggestion.options } }))}
          >
            {labelOf(suggestion)}
          </button>
          {suggestion.purpose}
        </p>
      ))}
      <ReadOptionsForm
        key={refusal}
        kind={kind}
        offer={refused.value}
        found={columnless}
        open={Boolean(refusal.option)}
      />
      <div class="row">
        <button class="small" onClick={keepingFocus(move)}>
          Read it as {other.name}
        </button>
        <button class="small" onClick={keepingFocus(dismiss)}>
          Dismiss
        </button>
      </div>
    </div>
  );
}
