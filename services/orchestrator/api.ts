import { createServer, type IncomingMessage, type Server } from 'node:http';
import { buffer, json } from 'node:stream/consumers';
import { z } from 'zod';
import { carriesToken } from '../backends/pods/control/bearer.js';
import { VolumeFullError } from '../backends/pods/control/bus.js';
import { InputError, messageOf } from '../foundation/input-error.js';
import type { RecommendRequest } from '../run/recommend.js';
import { parseOrRefuse } from '../scenario/refusal.js';
import type { Archive } from './archive.js';
import type { RunExecutor } from './run-executor.js';
import { RUN_ID, WARNING_HEADER } from './run-record.js';
import type { Scheduler } from './scheduler.js';
import { MAX_SUBMISSION_BYTES } from './submission.js';

const holdSchema = z.object({ pods: z.array(z.int().min(0)), downtimeRounds: z.int().min(1) });

export interface Orchestrator {
  readonly archive: Archive;
  readonly scheduler: Scheduler;
  readonly executor: RunExecutor;
  /** The release's version, and a digest of each plug-in as it was loaded. */
  readonly fingerprint: readonly string[];
  /** What is wrong with the release, which every answer then repeats. */
  readonly fault: string | undefined;
}

async function answer(
  request: IncomingMessage,
  { archive, scheduler, executor, fingerprint, fault }: Orchestrator,
): Promise<unknown> {
  const { pathname, searchParams } = new URL(request.url ?? '/', 'http://orchestrator');
  const [, resource, id, ...action] = pathname.split('/');
  if (id !== undefined && !RUN_ID.test(id)) throw new InputError(`${JSON.stringify(id)} is no run id`);
  if (request.headers['transfer-encoding'] || Number(request.headers['content-length']) > MAX_SUBMISSION_BYTES) {
    throw new InputError(`a request needs a length, of at most ${MAX_SUBMISSION_BYTES} bytes`);
  }
  switch ([request.method, resource, ...(id === undefined ? [] : ['ID', ...action])].join(' ')) {
    case 'POST resolve':
      return scheduler.resolve(await json(request));
    case 'GET fingerprint':
      if (fault) throw new InputError(fault);
      return fingerprint;
    case 'GET room':
      return executor.room;
    case 'GET runs':
      return archive.list();
    case 'PUT runs ID': {
      const kind = searchParams.get('kind') === 'test' ? 'test' : 'user';
      const labels = {
        ticket: searchParams.get('ticket') ?? undefined,
        exports: searchParams.get('exports') === 'true',
      };
      return scheduler.submit(id, kind, await buffer(request), labels);
    }
    case 'GET runs ID':
      return archive.page(id, Number(searchParams.get('from')) >>> 0);
    case 'GET runs ID export':
      return archive.store.exportPage(archive.get(id).id, Number(searchParams.get('page')) >>> 0);
    case 'POST runs ID stop':
      return scheduler.stop(id);
    case 'DELETE runs ID':
      return archive.remove(id);
    case 'POST hold': {
      const { pods, downtimeRounds } = parseOrRefuse(holdSchema, await json(request));
      return executor.holdAfterKill(pods, downtimeRounds);
    }
    case 'POST recommendations':
      return executor.recommend((await json(request)) as RecommendRequest);
    default:
      throw new InputError(`the orchestrator has no ${request.method} ${pathname}; is it the same version as the CLI?`);
  }
}

function statusOf(error: unknown): number {
  if (error instanceof InputError) return 400;
  return error instanceof VolumeFullError ? 507 : 500;
}

/** The HTTP API that the CLI reaches through a port-forward. Until there is an orchestrator, `current` says why not. */
export function createApi(current: () => Orchestrator | string, token: string): Server {
  return createServer(async (request, response) => {
    const reply = (status: number, body: unknown): void => {
      response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body ?? null));
    };
    if (!carriesToken(request.headers.authorization, token))
      return reply(401, { error: 'the API token is missing or wrong' });
    const orchestrator = current();
    if (typeof orchestrator === 'string') return reply(503, { error: orchestrator });
    if (orchestrator.fault) response.setHeader(WARNING_HEADER, encodeURIComponent(orchestrator.fault));
    try {
      reply(200, await answer(request, orchestrator));
    } catch (error) {
      reply(statusOf(error), { error: messageOf(error) });
    }
  });
}
