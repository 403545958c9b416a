import { useEffect, useRef } from 'preact/hooks';
import { filmsOf, isFilm, type Film } from '../films/catalog.js';
import { active, startup } from '../films/model.js';
import { takes } from '../training/draft.js';
import { FilmList, opened } from './film.js';

function Neighbours({ film }: { film: Film }) {
  const model = active.value?.model;
  if (!model || startup.busy.value) return <p class="note">The model is still training.</p>;
  if (!takes(model.algorithm, 'factors')) {
    return <p class="note">{model.algorithm} has no factors, so it cannot tell which films are alike.</p>;
  }
  if (!model.hasItem(film.id)) return <p class="note">This model was trained without any ratings of it.</p>;
  const similar = model.similarItems(film.id, { count: 8, filter: isFilm });
  return (
    <>
      <p class="note">The films whose factors are closest to this one’s.</p>
      <FilmList label="Similar films" films={filmsOf(similar.map(({ item }) => String(item)))} />
    </>
  );
}

export function SimilarFilms() {
  const dialog = useRef<HTMLDialogElement>(null);
  const close = useRef<HTMLButtonElement>(null);
  const film = opened.value;

  useEffect(() => {
    if (!film) return;
    if (!dialog.current?.open) dialog.current?.showModal();
    // Choosing a title inside the dialog replaces the button that had the focus.
    close.current?.focus();
  }, [film]);

  return (
    <dialog ref={dialog} aria-labelledby="similar" onClose={() => (opened.value = undefined)}>
      <div class="panel-head">
        <h2 id="similar">Films like {film?.title}</h2>
        <button ref={close} onClick={() => dialog.current?.close()}>
          Close
        </button>
      </div>
      {film && <Neighbours film={film} />}
    </dialog>
  );
}
