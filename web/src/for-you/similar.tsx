import { filmsIn, type Film } from '../films/catalog.js';
import { active, startup } from '../films/model.js';
import { Dialog } from '../ui/dialog.js';
import { FilmList, opened } from './film.js';

function Neighbours({ film }: { film: Film }) {
  const model = active.value?.model;
  if (!model || startup.busy.value) return <p class="note">The model is still training.</p>;
  const similar = filmsIn(model.similarItems(film.id, { count: 8 }).filter(({ score }) => score > 0));
  if (similar.length === 0)
    return <p class="note">This {model.algorithm} model knows of no films like it.</p>;
  return (
    <>
      <p class="note">The films that the model finds most alike.</p>
      <FilmList label="Similar films" films={similar} />
    </>
  );
}

export function SimilarFilms() {
  const film = opened.value;
  if (!film) return null;
  return (
    <Dialog
      title={`Films like ${film.title}${film.year && ` (${film.year})`}`}
      onClose={() => (opened.value = undefined)}
    >
      <Neighbours film={film} />
    </Dialog>
  );
}
