import type { Column, ColumnChoice, ItemsLayout, Layout } from 'latentrec/csv';
import type { ReadOptions, Role } from '../training/refusal.js';

/** One of a file's columns, and what it is read as. */
export interface Assignment {
  column: Column;
  role: Role | '';
}

/** Several columns may have one of these: users, where the first that is not blank counts, and descriptions. */
const SHARED: Role[] = ['user', 'text', 'attributes'];
const REQUIRED: Role[] = ['user', 'item', 'event'];

/** Positions count from 0, as they do in the reader's messages. */
export const wordsForColumn = (choice: ColumnChoice) =>
  typeof choice === 'number' ? `position ${choice}` : `“${choice}”`;

export const nameOf = ({ name, position }: Column) => wordsForColumn(name || position);

/** Every column of a file that was read, in the file's order. A title is also text, and is listed as the title. */
export function assignmentsIn(layout: Layout | ItemsLayout): Assignment[] {
  const fallbacks = 'form' in layout ? layout.fallbackUsers : undefined;
  const groups = [...Object.entries(layout.columns), ['user', fallbacks ?? []], ['', layout.unread]] as [
    Role | '',
    Column | Column[],
  ][];
  return groups
    .flatMap(([role, columns]) => [columns].flat().map((column) => ({ column, role })))
    .filter(
      ({ column }, at, all) => all.findIndex((first) => first.column.position === column.position) === at,
    )
    .sort((a, b) => a.column.position - b.column.position);
}

/** Gives a column a role. If another has it and cannot share it, the two swap. */
export function assign(assignments: Assignment[], target: Assignment, role: Role | ''): Assignment[] {
  const shares = role === '' || (SHARED.includes(role) && target.role !== 'item');
  return assignments.map((each) => {
    if (each === target) return { ...each, role };
    return each.role === role && !shares ? { ...each, role: target.role } : each;
  });
}

/**
 * The `columns` option that reads a file so. The reader looks for a role that no column has, unless the
 * assignments are `complete` and the role can be left out.
 */
export function columnsFrom(
  assignments: Assignment[],
  roles: Role[],
  complete: boolean,
): ReadOptions['columns'] {
  const positionsOf = (role: Role) =>
    assignments.filter((each) => each.role === role).map(({ column }) => column.position);
  const choiceFor = (role: Role) => {
    const positions = [...(role === 'text' ? positionsOf('title') : []), ...positionsOf(role)];
    if (positions.length === 0) return complete && !REQUIRED.includes(role) ? null : undefined;
    return SHARED.includes(role) ? positions : positions[0];
  };
  return Object.fromEntries(roles.map((role) => [role, choiceFor(role)]));
}
