/** Chooses a cluster by kubectl's rules. The client's own loader takes the last file's context, not the first's. */
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { KubeConfig } from '@kubernetes/client-node';
import { parse } from 'yaml';
import { z } from 'zod';
import { InputError, messageOf } from '../../../foundation/input-error.js';

const SERVICE_ACCOUNT_TOKEN = '/var/run/secrets/kubernetes.io/serviceaccount/token';
const PATH_KEYS = ['certificate-authority', 'client-certificate', 'client-key', 'tokenFile'];

const entries = z.array(z.looseObject({ name: z.string().default('') })).nullish();
const fileSchema = z
  .looseObject({ 'current-context': z.string().nullish(), contexts: entries, clusters: entries, users: entries })
  .nullable();

type KubeconfigFile = NonNullable<z.output<typeof fileSchema>> & { readonly path: string };
type Settings = Record<string, string | undefined> & { exec?: { command?: string } };

/** A configuration with just the chosen context: that of `--context`, or else the first file's that names one. */
export function loadKubeconfig(chosen: string | undefined, env = process.env): KubeConfig {
  const paths = env.KUBECONFIG ? env.KUBECONFIG.split(delimiter) : [join(homedir(), '.kube', 'config')];
  const files = paths.filter((path) => existsSync(path)).map(readKubeconfig);
  const name = chosen || files.find((file) => file['current-context'])?.['current-context'];
  const config = new KubeConfig();
  if (!name) {
    if (!env.KUBERNETES_SERVICE_HOST || !existsSync(SERVICE_ACCOUNT_TOKEN))
      throw new InputError(`no kubeconfig with a current context was found in ${paths.join(delimiter)}`);
    config.loadFromCluster();
    return config;
  }
  const context = firstNamed(files, 'context', name);
  if (!context) throw new InputError(`the kubeconfig has no context "${name}"`);
  const cluster = firstNamed(files, 'cluster', context.cluster);
  if (!cluster?.server)
    throw new InputError(`the kubeconfig has no server for cluster "${context.cluster}" of context "${name}"`);
  const user = firstNamed(files, 'user', context.user) ?? {};
  config.loadFromString(
    JSON.stringify({
      'current-context': name,
      contexts: [{ name, context: { ...context, user: 'chosen' } }],
      clusters: [{ name: context.cluster, cluster }],
      // The client knows `tokenFile` under another name.
      users: [{ name: 'chosen', user: { ...user, 'token-file': user.tokenFile } }],
    }),
  );
  for (const account of config.users) Object.assign(account, { token: account.token?.trim() });
  return config;
}

function readKubeconfig(path: string): KubeconfigFile {
  try {
    return { ...fileSchema.parse(parse(readFileSync(path, 'utf8'), { merge: true, uniqueKeys: false })), path };
  } catch (error) {
    const cause =
      error instanceof z.ZodError ? 'is no kubeconfig' : `cannot be read: ${messageOf(error).split('\n')[0]}`;
    throw new InputError(`${path} ${cause}`);
  }
}

/** The first entry of a name wins whole, and its paths start from its own file. */
function firstNamed(
  files: readonly KubeconfigFile[],
  kind: 'context' | 'cluster' | 'user',
  name = '',
): Settings | undefined {
  for (const file of files) {
    const entry = file[`${kind}s`]?.find((candidate) => candidate.name === name);
    if (entry === undefined) continue;
    const settings = { ...(entry[kind] as Settings) };
    const folder = dirname(file.path);
    for (const key of PATH_KEYS) settings[key] &&= resolve(folder, settings[key]);
    if (settings.exec?.command?.includes('/')) settings.exec.command = resolve(folder, settings.exec.command);
    return settings;
  }
  return undefined;
}
