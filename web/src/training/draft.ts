import { computed, signal } from '@preact/signals';
import { algorithms, type Algorithm, type OptionSpec } from 'latentrec';
import type { Settings } from './types.js';

export type FieldSpec = Exclude<OptionSpec, { kind: 'attributes' }>;

/** What has been entered in an algorithm's form. Each algorithm keeps its own entries. */
export class Draft {
  readonly algorithm = signal<Algorithm>('auto');
  readonly #entries = signal<Partial<Record<Algorithm, Record<string, string>>>>({});

  /** The options that have an effect, given the choices made so far. */
  readonly fields = computed(() => {
    const specs: Record<string, OptionSpec> = algorithms[this.algorithm.value].options;
    const holds = ([name, wanted]: [string, string]) => (this.text(name) || specs[name].default) === wanted;
    return Object.entries(specs).filter(
      (field): field is [string, FieldSpec] =>
        field[1].kind !== 'attributes' && Object.entries(field[1].when ?? {}).every(holds),
    );
  });

  /** Leaves out whatever is blank or at its default. */
  readonly settings = computed(() => {
    const settings: Settings = { algorithm: this.algorithm.value };
    for (const [name, spec] of this.fields.value) {
      const text = this.text(name);
      if (text === '' || text === String(spec.default)) continue;
      settings[name] =
        spec.kind === 'choice' ? spec.choices.find((choice) => String(choice) === text) : Number(text);
    }
    return settings;
  });

  text(option: string): string {
    return this.#entries.value[this.algorithm.value]?.[option] ?? '';
  }

  enter(option: string, text: string): void {
    const [algorithm, entries] = [this.algorithm.value, this.#entries.value];
    this.#entries.value = { ...entries, [algorithm]: { ...entries[algorithm], [option]: text } };
  }
}
