import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { type Duplex, PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { CoreV1Api, type KubeConfig, PortForward, type V1Pod } from '@kubernetes/client-node';
import { InputError } from '../../../foundation/input-error.js';
import { loadKubeconfig } from './kubeconfig.js';
import { callKubernetes, deletePod } from './kubernetes-pods.js';
import { troubleOf } from './pod-status.js';

export const ORCHESTRATOR_PORT = 8080;

const PROBE_LIMIT_MS = 5000;

export interface ReleaseName {
  readonly release: string;
  readonly namespace?: string;
  readonly context?: string;
}

export interface Tunnel {
  readonly url: string;
  readonly token: string;
  close(): void;
}

/** A Helm release, reached with the user's kubeconfig. */
export class Release {
  readonly name: string;
  readonly context: string;
  readonly namespace: string;
  private readonly config: KubeConfig;
  private readonly api: CoreV1Api;

  constructor(
    { release, namespace, context }: ReleaseName,
    readonly onNotice?: (line: string) => void,
  ) {
    if (!/^[a-z0-9][a-z0-9.-]*$/.test(release))
      throw new InputError(`--release: ${JSON.stringify(release)} is no Helm release name`);
    this.config = loadKubeconfig(context);
    this.context = this.config.getCurrentContext();
    this.name = release;
    this.namespace = namespace ?? this.config.getContextObject(this.context)?.namespace ?? 'default';
    this.api = this.config.makeApiClient(CoreV1Api);
  }

  /** The release's pods of one component, which must have at least one. */
  async pods(component: 'peer' | 'orchestrator'): Promise<V1Pod[]> {
    const { name, namespace, context } = this;
    const labels = { name: 'kindred', instance: name, component };
    const labelSelector = Object.entries(labels)
      .map(([key, value]) => `app.kubernetes.io/${key}=${value}`)
      .join(',');
    // A StatefulSet takes a moment to replace a deleted pod.
    for (let attempt = 0; attempt < 10; attempt++) {
      const list = await callKubernetes('list pods', () => this.api.listNamespacedPod({ namespace, labelSelector }));
      if (list?.items.length) return list.items;
      await sleep(300);
    }
    throw new InputError(
      `release "${name}" has no ${component} pod in namespace "${namespace}" of context "${context}": check --release and --namespace`,
    );
  }

  /** Completes "its pod …"; undefined if Kubernetes sees nothing wrong, or cannot be asked. */
  troubleOfOrchestrator(): Promise<string | undefined> {
    return this.pods('orchestrator').then(
      ([pod]) => troubleOf(pod),
      (error) => (error instanceof InputError ? 'does not exist' : undefined),
    );
  }

  kill(pod: V1Pod): Promise<void> {
    return deletePod(this.api, pod);
  }

  /** A loopback port that leads to the orchestrator. Each connection is forwarded anew, so it outlives a restart. */
  async openTunnel(): Promise<Tunnel> {
    const [pod] = await this.pods('orchestrator');
    const token = await this.apiToken(pod);
    const podName = pod.metadata?.name ?? '';
    await this.checkForwarding(podName);
    const sockets = new Set<Socket>();
    const server = createServer((socket) => {
      sockets.add(socket);
      socket.on('error', () => {}).on('close', () => sockets.delete(socket));
      this.forward(podName, socket).catch(() => socket.destroy());
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const close = (): void => {
      server.close();
      for (const socket of sockets) socket.destroy();
    };
    return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, token, close };
  }

  /** Other failures pass, as when the pod is restarting, but a refusal would only look like silence later. */
  private async checkForwarding(pod: string): Promise<void> {
    const probe = new PassThrough();
    const failure = await Promise.race([
      this.forward(pod, probe).catch((error: { message?: string }) => error.message),
      sleep(PROBE_LIMIT_MS, undefined, { ref: false }),
    ]);
    probe.destroy();
    if (/\b40[13]\b/.test(failure ?? ''))
      throw new Error(`Kubernetes does not let you port-forward to pod ${pod}: ${failure}`);
  }

  private async forward(pod: string, socket: Duplex): Promise<void> {
    const forwarder = new PortForward(this.config);
    const opened = await forwarder.portForward(this.namespace, pod, [ORCHESTRATOR_PORT], socket, null, socket);
    const webSocket = typeof opened === 'function' ? opened() : opened;
    webSocket?.on('error', () => socket.destroy()).on('close', () => socket.end());
    if (socket.destroyed) webSocket?.terminate();
    socket.on('close', () => webSocket?.terminate());
  }

  private async apiToken({ spec }: V1Pod): Promise<string> {
    const variable = spec?.containers[0].env?.find(({ name }) => name === 'KINDRED_API_TOKEN');
    const { name = '', key = '' } = variable?.valueFrom?.secretKeyRef ?? {};
    const secret = await callKubernetes(`read secret ${name}`, () =>
      this.api.readNamespacedSecret({ name, namespace: this.namespace }),
    );
    if (!secret?.data?.[key]) throw new Error(`secret ${name} has no ${key}`);
    return Buffer.from(secret.data[key], 'base64').toString();
  }
}
