import { signal } from '@preact/signals';
import { useEffect, useRef } from 'preact/hooks';
import { Compare } from './compare/page.js';
import { ForYou } from './for-you/page.js';
import { Inside } from './inside/page.js';
import { OwnData } from './own-data/page.js';
import { ThemeButton } from './ui/theme.js';

const parts = [
  { hash: '#for-you', name: 'For you', Page: ForYou },
  { hash: '#compare', name: 'Train and compare', Page: Compare },
  { hash: '#inside', name: 'See inside', Page: Inside },
  { hash: '#your-data', name: 'Your own data', Page: OwnData },
];

const partInAddress = () => parts.find(({ hash }) => hash === location.hash) ?? parts[0];
const current = signal(partInAddress());

export function App() {
  const main = useRef<HTMLElement>(null);
  const { name, Page } = current.value;

  useEffect(() => {
    addEventListener('hashchange', () => {
      current.value = partInAddress();
      main.current?.focus({ preventScroll: true });
      scrollTo(0, 0);
    });
  }, []);
  useEffect(() => void (document.title = `${name} · latentrec`), [name]);

  return (
    <>
      <header class="masthead">
        <span class="brand">
          <img src="icon.svg" alt="" width="22" height="22" />
          latentrec
        </span>
        <nav aria-label="Parts of the demo">
          {parts.map((part) => (
            <a key={part.hash} href={part.hash} aria-current={part === current.value ? 'page' : undefined}>
              {part.name}
            </a>
          ))}
        </nav>
        <ThemeButton />
      </header>
      <main ref={main} tabIndex={-1}>
        <Page />
      </main>
      <footer>
        <p>
          The film ratings are from <a href="https://movielens.org">MovieLens</a>, run by GroupLens Research
          at the University of Minnesota, which does not endorse this page. They have{' '}
          <a href="data/README.md">their own terms of use</a>.
        </p>
        <p>
          F. Maxwell Harper and Joseph A. Konstan. 2015.{' '}
          <a href="https://doi.org/10.1145/2827872">The MovieLens Datasets: History and Context</a>. ACM
          Transactions on Interactive Intelligent Systems 5, 4, Article 19.
        </p>
      </footer>
    </>
  );
}
