/** Counts and lists, as messages and reports word them. */

export function formatCount(count: number): string {
  return (Math.round(count) || 0).toLocaleString('en-US');
}

const MAX_LISTED = 5;

/** The first few of a list, so that no file can make a notice long. */
export function listed(entries: readonly string[], most: number = MAX_LISTED): string {
  const more = entries.length > most ? ` and ${formatCount(entries.length - most)} more` : '';
  return entries.slice(0, most).join(', ') + more;
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}
