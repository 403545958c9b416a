import { signal } from '@preact/signals';
import { messageOf } from '../format.js';
import type { Outcome, ReadOptions, Refusal } from '../training/refusal.js';

/** A file with the options that it was read with. They belong to it, and never reach another file. */
export interface Offer {
  file: File;
  options?: ReadOptions;
}

type Reader<Contents> = (file: File, options?: ReadOptions) => Promise<Outcome<Contents> | undefined>;

/** The place for one kind of file. A file that is refused leaves the accepted one as it was. */
export class Slot<Contents> {
  readonly accepted = signal<Offer & { contents: Contents; replaced?: string }>();
  readonly refused = signal<Offer & { refusal: Refusal }>();

  constructor(private readonly reader: Reader<Contents>) {}

  async read(offer: Offer): Promise<'accepted' | 'refused' | 'cancelled'> {
    const { file, options } = offer;
    const outcome = await this.reader(file, options).catch((error): Outcome<Contents> => ({
      refusal: { problem: messageOf(error), suggestions: [], columns: [] },
    }));
    if (!outcome) return 'cancelled';
    if ('refusal' in outcome) {
      this.refused.value = { file, options, refusal: outcome.refusal };
      return 'refused';
    }
    const earlier = this.accepted.value?.file;
    this.accepted.value = {
      file,
      options,
      contents: outcome.contents,
      replaced: earlier === file ? undefined : earlier?.name,
    };
    this.refused.value = undefined;
    return 'accepted';
  }
}
