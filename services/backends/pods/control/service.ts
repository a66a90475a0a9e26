/** What the peer pod and the orchestrator share as processes: their environment, log, probes and /metrics. */
import { createServer } from 'node:http';
import { pino } from 'pino';
import { collectDefaultMetrics, register } from 'prom-client';
import { Bus } from './bus.js';

const METRICS_PORT = 9100;
/** Node counts this interval into every reading of lag. At its default of 10 ms, idle pods keep a node busy. */
export const LAG_SAMPLING_MS = 50;

export const log = pino({ base: undefined, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);

export function requiredVariable(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`the environment variable ${name} is not set`);
  return value;
}

export function pluginPaths(): string[] {
  return (process.env.KINDRED_PLUGINS ?? '').split(',').filter(Boolean);
}

/** A process whose connection is closed for good, as by a changed password, exits so that it is restarted. */
export async function connectBus(): Promise<Bus> {
  const settings = {
    url: requiredVariable('KINDRED_NATS_URL'),
    user: requiredVariable('KINDRED_NATS_USER'),
    password: requiredVariable('KINDRED_NATS_PASSWORD'),
    scope: requiredVariable('KINDRED_SCOPE'),
  };
  const bus = await Bus.connect(settings, true);
  void bus.connection.closed().then((error) => {
    log.fatal({ cause: error?.message }, 'NATS closed the connection');
    process.exit(1);
  });
  return bus;
}

export function serveMetrics(isReady: () => boolean): void {
  collectDefaultMetrics({ eventLoopMonitoringPrecision: LAG_SAMPLING_MS });
  createServer(async ({ url }, response) => {
    if (url === '/metrics') response.setHeader('Content-Type', register.contentType).end(await register.metrics());
    else if (url === '/healthz') response.end();
    else if (url === '/readyz') response.writeHead(isReady() ? 200 : 503).end();
    else response.writeHead(404).end();
  }).listen(METRICS_PORT);
}
