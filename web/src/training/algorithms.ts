import { algorithms, type Algorithm } from 'latentrec';

export const algorithmNames = Object.keys(algorithms) as Algorithm[];

/** The algorithms to beat. They give everyone the same order, and know nothing of which items are alike. */
export const YARDSTICKS: Algorithm[] = ['baseline', 'popular'];

export const isPersonal = (algorithm: Algorithm) => !YARDSTICKS.includes(algorithm);

export const takes = (algorithm: Algorithm, option: string) => option in algorithms[algorithm].options;
