import { InputError } from '../../foundation/input-error.js';
import { localFile } from '../../foundation/text-file.js';
import type { TraceEvent } from '../inputs.js';
import { formatCount, MAX_FILE_BYTES, MAX_TRACE_EVENTS } from '../limits.js';
import type { Notices } from '../notices.js';
import { isOneOrThousand, numberIn, plainId } from '../table/cells.js';
import { USER_COLUMN } from '../table/columns.js';
import { quoted, type TableForm } from '../table/form.js';
import { TRAILING_COMMENT } from '../table/head.js';
import { idNames } from '../table/header.js';
import { type RowHandler, readTable } from '../table/read-table.js';
import type { PeerNumbers } from './peer-numbers.js';

const UP_AND_DOWN = 'up/down 1/0 true/false t/f yes/no y/n on/off online/offline join/leave joined/left start/stop';
const IS_UP = new Map(UP_AND_DOWN.split(' ').flatMap((pair) => pair.split('/').map((word, at) => [word, at === 0])));

function stateIn(cell: string): boolean | undefined {
  return IS_UP.get(plainId(cell).toLowerCase());
}

function isRound(cell: string): boolean {
  const round = numberIn(cell);
  return Number.isSafeInteger(round) && round >= 0 && !isOneOrThousand(cell);
}

const TRACE_FORM: TableForm = {
  columns: [
    { label: 'round', names: ['round', 'roundnumber', 'cycle', 'step', 'tick', 'time', 't'], accepts: isRound },
    { label: 'user', names: [...USER_COLUMN.names, ...idNames('node'), 'id'] },
    {
      label: 'state',
      names: ['state', 'status', 'up', 'isup', 'updown', 'upordown', 'online', 'isonline', 'event', 'action', 'type'],
      accepts: (cell) => stateIn(cell) !== undefined,
    },
  ],
  unnamedColumns: 3,
  maxRows: MAX_TRACE_EVENTS,
  maxBytes: MAX_FILE_BYTES,
  remarks: new RegExp(TRAILING_COMMENT, 'g'),
};

/** In order of round, and within a round in the file's order. */
export async function readTrace(
  path: string,
  peers: PeerNumbers,
  lastRound: number,
  notices: Notices,
): Promise<TraceEvent[]> {
  const events: TraceEvent[] = [];
  const addEvent: RowHandler = ([round, user, state]) => {
    if (!isRound(round)) throw new InputError(`the round ${quoted(round)} is not a plain whole number of 0 or more`);
    const up = stateIn(state);
    if (up === undefined) throw new InputError(`the state ${quoted(state)} is none of ${UP_AND_DOWN}`);
    const peer = peers.peerOf(user);
    if (peer !== null) events.push({ round: numberIn(round), peer, up });
  };
  await readTable(await localFile(path), TRACE_FORM, addEvent, notices);
  const late = events.filter(({ round }) => round > lastRound).length;
  if (late > 0) notices.add(path, `events after the last round (${lastRound}) are left out: ${formatCount(late)}`);
  // Round 0 is the state at the start, which holds before round 1.
  return events.sort((a, b) => a.round - b.round).map((event) => (event.round === 0 ? { ...event, round: 1 } : event));
}
