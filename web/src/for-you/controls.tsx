import type { Signal } from '@preact/signals';
import { Input, Select } from '../ui/fields.js';
import { chosenGenre, genre, genres, novelty, variety } from './list.js';

function Slider({ label, hint, share }: { label: string; hint: string; share: Signal<number> }) {
  return (
    <Input
      type="range"
      label={label}
      hint={hint}
      min={0}
      max={1}
      step={0.05}
      value={String(share.value)}
      onValue={(text) => (share.value = Number(text))}
    />
  );
}

export function ListControls() {
  return (
    <div class="list-controls">
      <Select
        label="Genre"
        blank="All"
        choices={['', ...genres.value]}
        value={genre.value}
        onValue={(chosen) => (chosenGenre.value = chosen)}
      />
      <Slider label="Novelty" hint="Fewer big hits" share={novelty} />
      <Slider label="Variety" hint="Fewer alike" share={variety} />
    </div>
  );
}
