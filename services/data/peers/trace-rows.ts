import { InputError } from '../../foundation/input-error.js';
import { localFile } from '../../foundation/text-file.js';
import { formatCount } from '../../foundation/wording.js';
import { idNames, TIME_COLUMN, USER_COLUMN } from '../columns.js';
import { MAX_FILE_BYTES, MAX_TRACE_EVENTS } from '../limits.js';
import type { Notices } from '../notices.js';
import type { TraceSettings } from '../settings.js';
import {
  isNumber,
  isOneOrThousand,
  LEAST_UNIX_TIME,
  marksMissingValue,
  numberIn,
  parseTime,
  plainId,
  timeIn,
} from '../table/cells.js';
import type { Layout } from '../table/form.js';
import { type Cells, quoted, type Table, type TableColumn, type TableForm } from '../table/form.js';
import { nameOf, plainName } from '../table/header.js';
import { type RowHandler, readTable } from '../table/read-table.js';
import { TRAILING_COMMENT } from '../table/split-rows.js';
import type { Nodes } from './nodes.js';

/** A node goes up or down, at a round or a time as the file gives it. */
export interface Change {
  readonly at: number;
  readonly node: number;
  readonly up: boolean;
}

export interface TraceRows {
  /** In order of time, and at one time in the file's order. */
  readonly changes: readonly Change[];
  /** Undefined for a file of events. */
  readonly sessions?: number;
  /** The unit, if the file names it, or has dates. */
  readonly unit?: 'rounds' | 'time';
  /** The events' first column is called time, which may still count rounds. */
  readonly namesTime: boolean;
  readonly namesUsers: boolean;
}

const UP_AND_DOWN =
  'up/down 1/0 true/false t/f yes/no y/n on/off online/offline join/leave joined/left start/stop connect/disconnect login/logout';
const IS_UP = new Map(UP_AND_DOWN.split(' ').flatMap((pair) => pair.split('/').map((word, at) => [word, at === 0])));
const ROUND_NAMES = ['round', 'roundnumber', 'cycle', 'step', 'tick'];
const IN_ROUNDS = /round|cycle|step|tick/i;
const IN_TIME = /stamp|date|sec|minute|hour|day|unix|epoch|[\W_]m?s\b|^ts$/i;

const stateIn = (cell: string): boolean | undefined => IS_UP.get(plainId(cell).toLowerCase());

function momentColumn(label: string, words: string): TableColumn {
  const endings = ['', 'time', 'timestamp', 'at', 'round', 's', 'sec', 'seconds', 'ms', 'ts', 'date'];
  const names = words
    .split(' ')
    .flatMap((word) => endings.flatMap((ending) => ['', 'session', 'event'].map((stem) => stem + word + ending)));
  return { label, names, accepts: (cell) => timeIn(cell) >= 0 };
}

const NODE: TableColumn = {
  label: 'user',
  names: [...USER_COLUMN.names, ...idNames('node', 'host', 'client'), 'id', 'ip'],
};
const START = momentColumn('start', 'start begin join joined from login arrival up online connect connected firstseen');
const STATE: TableColumn = {
  label: 'state',
  names: 'state status up isup updown upordown online isonline event eventtype action type'.split(' '),
  accepts: (cell) => stateIn(cell) !== undefined,
};
const TIME = momentColumn('time', `time t seconds ${TIME_COLUMN.names.join(' ')}`);

/** Beside sessions, it marks the spells in which a node is down, as in the Failure Trace Archive. */
const SPELL_STATE: TableColumn = { label: 'state', names: ['state', 'eventtype'], optional: true };

/** How often the nodes in a column change state; −1 if one takes a state that it has, which a node cannot. */
function flipsBy(column: number, rows: readonly Cells[]): number {
  const states = new Map<string, boolean | undefined>();
  for (const cells of rows) {
    if (states.get(cells[column]) === stateIn(cells[2])) return -1;
    states.set(cells[column], stateIn(cells[2]));
  }
  return rows.length - states.size;
}

/** Whether the first column behaves as nodes do, or the second as times do. */
function mayBeginWithNode(rows: readonly Cells[], nodes: Nodes): boolean {
  const isSecondSound = flipsBy(1, rows) >= 0 && rows.every(([, second]) => nodes.isUser(second));
  const isSecondUnix = rows.every(
    ([first, second]) => timeIn(second) > LEAST_UNIX_TIME && timeIn(first) < LEAST_UNIX_TIME,
  );
  return !isSecondSound && (isSecondUnix || flipsBy(0, rows) >= Math.max(3, rows.length / 3));
}

const eventsBy = (moment: TableColumn, nodes: Nodes): TableForm => ({
  columns: [moment, NODE, STATE],
  unnamedColumns: 3,
  doubt: (rows) => mayBeginWithNode(rows, nodes) && 'the round or time may be in column 1 or 2',
});
const sessionsTo = (end: TableColumn): TableForm => ({
  columns: [NODE, START, { ...end, mayBeEmpty: true }, SPELL_STATE],
  unnamedColumns: 3,
  doubt: (rows) => rows.every((cells) => isNumber(cells[3] ?? '')) && 'the end may be in column 3 or 4',
});

/** The AVT format: a node, its number of sessions, and then the start and the end of each. */
const SESSION_LISTS: TableForm = {
  columns: [NODE, { label: 'number of sessions', names: [] }],
  unnamedColumns: 2,
  ragged: true,
  accepts: (cells) => cells.length === 2 + 2 * numberIn(cells[1]) && cells.slice(2).every(isNumber),
};

const traceForms = (nodes: Nodes): TableForm[] => [
  SESSION_LISTS,
  eventsBy({ ...TIME, label: 'round', names: ROUND_NAMES }, nodes),
  eventsBy(TIME, nodes),
  sessionsTo(
    momentColumn('end', 'end stop leave left to logout departure down offline disconnect disconnected lastseen'),
  ),
  sessionsTo(momentColumn('duration', 'duration length uptime')),
];

export async function readTraceRows(
  path: string,
  settings: TraceSettings,
  nodes: Nodes,
  notices: Notices,
): Promise<TraceRows> {
  const changes: Change[] = [];
  let hasDates = false;
  const momentOf = (cell: string, label: string): number => {
    hasDates ||= !isNumber(cell);
    const at = parseTime(cell, label);
    if (at >= 0 && !isOneOrThousand(cell)) return at;
    throw new InputError(`the ${label} ${quoted(cell)} is not a plain number of 0 or more`);
  };
  const addSession = (node: number, start: number, end: number): void => {
    if (end < start) {
      const others = '[user, start, duration] or [user, time, state]';
      throw new InputError(`has a session that ends before it starts; churn.traceColumns can say ${others} instead`);
    }
    if (changes.length >= MAX_TRACE_EVENTS)
      throw new InputError(`is beyond the limit of ${formatCount(MAX_TRACE_EVENTS)} events`);
    changes.push({ at: start, node, up: true }, { at: end, node, up: false });
  };
  const addSessionList = ([id, count, ...times]: Cells): void => {
    if (times.length !== 2 * numberIn(count)) {
      throw new InputError(`has ${times.length} times, not a start and an end for each of ${quoted(count)} sessions`);
    }
    const node = nodes.numbers.numberOf(id);
    for (let at = 0; at < times.length; at += 2)
      addSession(node, momentOf(times[at], 'start'), momentOf(times[at + 1], 'end'));
  };
  const open = ({ form }: Layout): RowHandler => {
    if (form === SESSION_LISTS) return addSessionList;
    const [first, , last] = form.columns.map(({ label }) => label);
    if (last === 'state') {
      return ([moment, id, state]) => {
        const up = stateIn(state);
        if (up === undefined) throw new InputError(`the state ${quoted(state)} is none of ${UP_AND_DOWN}`);
        changes.push({ at: momentOf(moment, first), node: nodes.numbers.numberOf(id), up });
      };
    }
    return ([id, startCell, endCell, state]) => {
      const node = nodes.numbers.numberOf(id);
      if (stateIn(state) === false) return;
      const start = momentOf(startCell, 'start');
      const end = endCell === '' || marksMissingValue(endCell) ? Infinity : momentOf(endCell, last);
      addSession(node, start, last === 'duration' ? start + end : end);
    };
  };

  const file = await localFile(path, { name: settings.traceEncoding, setting: 'churn.traceEncoding' });
  const table: Table = {
    forms: traceForms(nodes),
    given: settings.traceColumns,
    setting: 'churn.traceColumns',
    maxRows: MAX_TRACE_EVENTS,
    maxBytes: MAX_FILE_BYTES,
    remarks: new RegExp(TRAILING_COMMENT, 'g'),
  };
  const layout = await readTable(file, table, open, notices);
  const areEvents = layout.form.columns.includes(STATE);
  const [nodeName, momentName] = (areEvents ? [1, 0] : [0, 1]).map((column) => nameOf(layout, column));
  const given = settings.traceColumns && areEvents ? layout.form.columns[0].label : '';
  const inTime = hasDates || IN_TIME.test(momentName);
  return {
    changes: areEvents ? changes.sort((a, b) => a.at - b.at) : withoutOverlaps(changes),
    sessions: areEvents ? undefined : changes.length / 2,
    unit: inTime ? 'time' : IN_ROUNDS.test(momentName || given) ? 'rounds' : undefined,
    namesTime: TIME.names.includes(plainName(momentName)) || given !== '',
    namesUsers: plainName(nodeName).includes('user'),
  };
}

/** A node's sessions that touch or overlap are one. One with no end gives no change. */
function withoutOverlaps(changes: Change[]): Change[] {
  const openSessions = new Map<number, number>();
  return changes
    .sort((a, b) => a.at - b.at || Number(b.up) - Number(a.up))
    .filter(({ at, node, up }) => {
      const before = openSessions.get(node) ?? 0;
      openSessions.set(node, before + (up ? 1 : -1));
      return before === (up ? 0 : 1) && at < Infinity;
    });
}
