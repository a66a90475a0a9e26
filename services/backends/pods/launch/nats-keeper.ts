/**
 * The process that `--on local` forks to run nats-server. It stops the server and deletes its files once the CLI is
 * gone, even if that was killed outright.
 */
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const { KINDRED_NATS_USER: user, KINDRED_NATS_PASSWORD: password } = process.env;
const folder = mkdtempSync(join(tmpdir(), 'kindred-nats-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

// In a private file, since every user of the machine can read a command line.
const configuration = join(folder, 'nats.conf');
const settings = {
  host: '127.0.0.1',
  port: -1,
  authorization: { user, password, timeout: 30 },
  jetstream: { store_dir: folder },
};
writeFileSync(configuration, JSON.stringify(settings, null, 2));

const server = spawn(process.argv[2], ['--config', configuration], { stdio: ['ignore', 'ignore', 'pipe'] });
let lastLine = '';
createInterface(server.stderr).on('line', (line) => {
  lastLine = line;
  const address = /Listening for client connections on (\S+)/.exec(line)?.[1];
  if (address && process.connected) process.send?.(`nats://${address}`);
});
server.on('close', () => {
  if (process.connected) console.error(`nats-server stopped: ${lastLine}`);
  process.exit();
});
for (const event of ['disconnect', 'SIGTERM']) process.on(event, () => server.kill('SIGKILL'));
