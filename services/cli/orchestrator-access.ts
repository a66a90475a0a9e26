import { Release, type ReleaseName } from '../backends/pods/launch/release.js';
import { ApiClient } from '../orchestrator/api-client.js';

export interface OrchestratorAccess {
  readonly client: ApiClient;
  close(): void;
}

export function announceRelease(name: ReleaseName): Release {
  const release = new Release(name);
  console.error(`context ${release.context}, namespace ${release.namespace}, release ${release.name}`);
  return release;
}

export async function reachOrchestrator(release: Release): Promise<OrchestratorAccess> {
  const { url, token, close } = await release.openTunnel();
  return { client: new ApiClient(url, token), close };
}

export async function withOrchestrator<T>(release: Release, task: (client: ApiClient) => Promise<T>): Promise<T> {
  const { client, close } = await reachOrchestrator(release);
  return task(client).finally(close);
}
