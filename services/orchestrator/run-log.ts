import type { Logger } from 'pino';
import type { Entry } from '../run/journal.js';

/** Logs what an operator would want of a journal: all but the figures. */
export function logEntry(log: Logger, { events = [], incidents = [], summary }: Entry): void {
  for (const { kind, ...event } of events) log[event.planned || kind !== 'pod-kill' ? 'info' : 'warn'](event, kind);
  for (const { text, ...incident } of incidents) log.warn(incident, text);
  const warning = summary?.testbed?.warnings.at(-1);
  if (warning) log.warn(`the testbed is overloaded: ${warning}`);
}
