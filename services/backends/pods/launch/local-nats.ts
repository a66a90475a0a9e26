import { execFile, fork } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { Socket } from 'node:net';
import { promisify } from 'node:util';
import { packagePath } from '../../../foundation/package.js';
import type { BusSettings } from '../control/bus.js';

export interface LocalNats extends BusSettings {
  stop(): void;
}

/** The nats-server on the PATH, or else the one that the set-up script keeps in the cache. */
export async function findNatsServer(): Promise<string> {
  try {
    const { stdout } = await promisify(execFile)(process.execPath, [packagePath('deploy', 'setup-nats.mjs')]);
    return stdout.trim();
  } catch (error) {
    throw new Error((error as { stderr: string }).stderr.trim());
  }
}

/** A private NATS with JetStream, on a free loopback port. */
export async function startLocalNats(onOutput?: (text: string) => void): Promise<LocalNats> {
  const credentials = { user: 'kindred', password: `p${randomBytes(16).toString('hex')}` };
  // Detached, so that Ctrl-C reaches only the CLI, which still has a result to save.
  const keeper = fork(packagePath('dist', 'backends', 'pods', 'launch', 'nats-keeper.js'), [await findNatsServer()], {
    env: { ...process.env, KINDRED_NATS_USER: credentials.user, KINDRED_NATS_PASSWORD: credentials.password },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    execArgv: [],
    detached: true,
  });
  const complaints = keeper.stderr as Socket;
  complaints.setEncoding('utf8').on('data', (text: string) => onOutput?.(text));
  const url = await new Promise<string>((resolve, reject) => {
    keeper.once('message', resolve).once('exit', () => reject(new Error('nats-server did not start')));
  });
  // Whatever happens next, the keeper must not be what holds the CLI open.
  keeper.unref();
  complaints.unref();
  keeper.channel?.unref();
  return { url, ...credentials, scope: 'local', stop: () => keeper.connected && keeper.disconnect() };
}
