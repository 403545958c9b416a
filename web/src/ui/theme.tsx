import { computed, signal } from '@preact/signals';
import { stored } from '../stored.js';

const system = matchMedia('(prefers-color-scheme: dark)');
const systemIsDark = signal(system.matches);
system.addEventListener('change', () => (systemIsDark.value = system.matches));

const chosen = stored('theme', (found) => (found === 'light' || found === 'dark' ? found : null));

export const theme = computed(() => chosen.value ?? (systemIsDark.value ? 'dark' : 'light'));
theme.subscribe((scheme) => (document.documentElement.style.colorScheme = scheme));

/** One of the style sheet's colours in the current theme, in a form that a canvas accepts. */
export function themeColor(name: string): string {
  const probe = document.body.appendChild(document.createElement('i'));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

export function ThemeButton() {
  const other = theme.value === 'dark' ? 'light' : 'dark';
  return (
    <button class="icon" aria-label={`Switch to the ${other} theme`} onClick={() => (chosen.value = other)}>
      <svg viewBox="0 0 20 20" width="20" height="20" aria-hidden="true">
        <circle cx="10" cy="10" r="8" fill="none" stroke="currentColor" stroke-width="1.6" />
        <path d="M10 2a8 8 0 0 1 0 16z" fill="currentColor" />
      </svg>
    </button>
  );
}
