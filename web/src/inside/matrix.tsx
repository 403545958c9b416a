import type { ComponentChildren } from 'preact';

export interface Cell {
  content: ComponentChildren;
  /** From -1 to 1: how strongly to tint the cell, and in which of two colours. */
  tint?: number;
  filledIn?: boolean;
}

interface MatrixProps {
  caption: string;
  corner: string;
  rows: string[];
  columns: string[];
  cell: (row: number, column: number) => Cell;
}

const shade = (tint: number) =>
  `color-mix(in srgb, var(--${tint < 0 ? 'star' : 'accent'}) ${Math.round(36 * Math.abs(tint))}%, transparent)`;

export function Matrix({ caption, corner, rows, columns, cell }: MatrixProps) {
  return (
    <table class="matrix">
      <caption>{caption}</caption>
      <thead>
        <tr>
          <th scope="col">
            <span class="visually-hidden">{corner}</span>
          </th>
          {columns.map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((name, row) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {columns.map((key, column) => {
              const { content, tint = 0, filledIn } = cell(row, column);
              return (
                <td key={key} class={filledIn ? 'filled-in' : undefined} style={{ background: shade(tint) }}>
                  {content}
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
