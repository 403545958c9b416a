import { met, missed } from './cells.js';

/** A data set or a peer that is not installed. Its case is skipped, and the summary names it. */
export class Missing extends Error {}

export interface Case {
  /** What `--only` selects by. */
  tags: string[];
  /** Measures the case and returns its rows of cells. */
  run(): Promise<string[][]>;
}

export interface Table {
  title: string;
  note?: string;
  columns: string[];
  cases: Case[];
}

const printRow = (cells: string[]) => console.log(`| ${cells.join(' | ')} |`);

/** Prints Markdown tables row by row, so that a long run shows its progress. */
export class Report {
  readonly #wanted: string[][];
  readonly #missing = new Set<string>();
  readonly #failures: string[] = [];
  readonly #cells: string[] = [];

  /** A case is run when it has every word of `only` as a tag; `a,b` stands for either. */
  constructor(only: string) {
    this.#wanted = (only.match(/\S+/g) ?? []).map((word) => word.split(','));
  }

  #selected({ cases }: Table) {
    return cases.filter(({ tags }) => this.#wanted.every((any) => any.some((tag) => tags.includes(tag))));
  }

  async #rowsOf(entry: Case) {
    try {
      return await entry.run();
    } catch (error) {
      if (error instanceof Missing) this.#missing.add(error.message);
      else this.#failures.push(`${entry.tags.join(' ')}: ${String(error)}`);
      return [];
    }
  }

  list(table: Table) {
    for (const { tags } of this.#selected(table)) console.log(`${table.title}: ${tags.join(' ')}`);
  }

  async print(table: Table) {
    const { title, note, columns } = table;
    let started = false;
    for (const entry of this.#selected(table)) {
      for (const row of await this.#rowsOf(entry)) {
        if (!started) {
          console.log(`\n### ${title}\n${note ? `\n${note}\n` : ''}`);
          printRow(columns);
          printRow(columns.map(() => '---'));
          started = true;
        }
        printRow(columns.map((_, column) => row[column] ?? ''));
        this.#cells.push(...row);
      }
    }
  }

  /** Returns whether something ran and nothing threw. A missed bar is a result, not a failure. */
  summarize() {
    const count = (verdict: string) => this.#cells.filter((cell) => cell.startsWith(verdict)).length;
    const ran = this.#cells.length > 0;
    console.log(
      ran ? `\n${count(met)} met, ${count(missed)} missed.` : '\nNothing ran. --list shows the tags.',
    );
    for (const what of this.#missing) console.log(`- Skipped for want of ${what}`);
    for (const failure of this.#failures) console.log(`- FAILED ${failure}`);
    return ran && this.#failures.length === 0;
  }
}
