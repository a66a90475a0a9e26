import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';

const CHART = fileURLToPath(new URL('../../helm/kindred', import.meta.url));
const COMPONENT = 'app.kubernetes.io/component';

const helm = (args: string[], input = '') => execFileSync('helm', args, { input, encoding: 'utf8', stdio: 'pipe' });

function render(values: object = {}, { release = 'kindred', flags = [] as string[] } = {}) {
  const output = helm(['template', release, CHART, '-n', 'lab', '-f', '-', ...flags], JSON.stringify(values));
  const all = parseAllDocuments(output).map((document) => document.toJS());
  const ofKind = (kind: string) => all.filter((resource) => resource.kind === kind);
  const pods = all.flatMap((resource) => (resource.kind === 'Pod' ? resource : (resource.spec?.template ?? [])));
  const isComponent = (component: string) => (resource) => resource.metadata.labels[COMPONENT] === component;
  const pod = (component: string) => pods.find(isComponent(component));
  return {
    all,
    ofKind,
    pods,
    pod,
    find: (kind: string, component: string) => ofKind(kind).find(isComponent(component)),
    env: (component: string) =>
      Object.fromEntries(pod(component).spec.containers[0].env.map(({ name, value }) => [name, value])),
  };
}

const components = (resources) => resources.map(({ metadata }) => metadata.labels[COMPONENT]).sort();
const defaults = render();

describe('the package', () => {
  it('passes helm lint', () => {
    expect(helm(['lint', '--strict', CHART])).toContain('0 chart(s) failed');
  });

  it("carries the npm package's version, which is also the default image tag", () => {
    const { version } = JSON.parse(readFileSync(join(CHART, '../../package.json'), 'utf8'));
    expect(parse(helm(['show', 'chart', CHART]))).toMatchObject({ version, appVersion: version });
    expect(defaults.pod('peer').spec.containers[0].image).toBe(`kindred:${version}`);
  });
});

describe('values', () => {
  it.each([
    [{ peer: { replica: 8 } }, /replica/],
    [{ peer: { replicas: 0 } }, /replicas/],
    [{ experiment: { rouds: 3 } }, /rouds/],
    [{ experiment: { network: { loss: 2 } } }, /loss/],
    [{ plugins: { 'a,b': 'export default {}' } }, /a,b/],
    [{ nats: { storage: { size: '1.5G' } } }, /size/],
    [{ nats: { enabled: false } }, /set nats.externalUrl/],
    [{ prometheus: { enabled: false } }, /set prometheus.externalUrl/],
  ])('refuses %j by name', (values, message) => {
    expect(() => render(values)).toThrow(message);
  });

  it('hands the experiment to the demo, with large integers intact', () => {
    const { data } = render({ experiment: { seed: 4000000000 } }).find('ConfigMap', 'orchestrator');
    expect(data['experiment.json']).toContain('"seed":4000000000');
    expect(JSON.parse(data['experiment.json'])).toMatchObject({ rounds: 100_000, schedule: 'clocks' });
  });

  it('names the demo only when it is on', () => {
    expect(defaults.env('orchestrator')).toHaveProperty('KINDRED_DEMO');
    expect(render({ demo: { enabled: false } }).env('orchestrator')).not.toHaveProperty('KINDRED_DEMO');
  });

  it('mounts plug-ins byte for byte', () => {
    const source = '  // {{ .Release.Name }} é 🎬\r\n\texport default { name: "a\\n\\u0041" };\n---\n\n';
    const folder = mkdtempSync(join(tmpdir(), 'kindred-chart-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, 'mine.mjs'), source);
    const chart = render({ plugins: { other: '1' } }, { flags: ['--set-file', `plugins.mine=${folder}/mine.mjs`] });
    expect(chart.find('ConfigMap', 'plugins').data).toEqual({ 'mine.mjs': source, 'other.mjs': '1' });
    for (const component of ['peer', 'orchestrator']) {
      expect(chart.env(component).KINDRED_PLUGINS).toBe('/etc/kindred/plugins/mine.mjs,/etc/kindred/plugins/other.mjs');
    }
  });

  it.each([
    [{}, []],
    [{ plugins: { mine: 'export default {}' } }, ['orchestrator', 'peer']],
    [{ experiment: { rounds: 5 } }, ['orchestrator']],
    [{ peer: { replicas: 8 } }, ['orchestrator']],
    [{ peer: { extraEnv: [{ name: 'NODE_OPTIONS', value: '--trace-warnings' }] } }, ['peer']],
    [{ nats: { storage: { size: '4Gi' } } }, ['nats']],
    [{ monitoring: { scrapeIntervalSeconds: 5 } }, ['grafana', 'prometheus']],
  ])('rolls only the pods that %j concerns', (values, rolled) => {
    const before = new Set(defaults.pods.map((pod) => JSON.stringify(pod)));
    expect(components(render(values).pods.filter((pod) => !before.has(JSON.stringify(pod))))).toEqual(rolled);
  });

  it('applies images, pull secrets and placement to every pod', () => {
    const digest = `sha256:${'a'.repeat(64)}`;
    const image = { repository: 'mirror.example/any', digest };
    const placement = {
      imagePullSecrets: [{ name: 'mirror' }],
      nodeSelector: { pool: 'lab' },
      tolerations: [{ key: 'lab', operator: 'Exists' }],
    };
    const { pods } = render({ image, nats: { image }, prometheus: { image }, grafana: { image }, ...placement });
    expect(components(pods)).toEqual(['grafana', 'nats', 'orchestrator', 'peer', 'prometheus', 'test']);
    for (const { spec } of pods) {
      expect(spec).toMatchObject({ ...placement, containers: [{ image: `mirror.example/any@${digest}` }] });
    }
  });

  it('keeps the results volume, and JetStream below its size', () => {
    const chart = render({ nats: { storage: { size: '10Gi', storageClass: 'fast' } } });
    expect(chart.find('PersistentVolumeClaim', 'nats')).toMatchObject({
      metadata: { annotations: { 'helm.sh/resource-policy': 'keep' } },
      spec: { storageClassName: 'fast', resources: { requests: { storage: '10Gi' } } },
    });
    expect(chart.find('ConfigMap', 'nats').data['nats.conf']).toContain(`max_file_store: ${8 * 2 ** 30}\n`);
  });
});

describe('names', () => {
  const long = 'x'.repeat(52);
  const releases = ['kindred', 'second', `${long}a`, `${long}b`, 'x'.repeat(31), '1.2', '1-2', '123'];
  const charts = releases.map((release) => render({}, { release }));

  it('are valid for any release name', () => {
    for (const { kind, metadata } of charts.flatMap(({ all }) => all)) {
      expect(metadata.name).toMatch(/^[a-z][a-z0-9-]*[a-z0-9]$/);
      expect(metadata.name.length).toBeLessThanOrEqual(kind === 'StatefulSet' ? 52 : 63);
      for (const label of Object.values(metadata.labels)) expect(label).toBeTypeOf('string');
    }
  });

  it('keep releases in one namespace apart', () => {
    const names = charts.flatMap(({ all }) => all.map(({ kind, metadata }) => `${kind}/${metadata.name}`));
    expect(new Set(names).size).toBe(names.length);
    const scopes = charts.map(({ env }) => env('peer').KINDRED_SCOPE);
    expect(new Set(scopes).size).toBe(releases.length);
    for (const scope of scopes) expect(scope).toMatch(/^lab_[a-z0-9-]+$/);
  });

  it("let each Service and policy select only its own release's pod", () => {
    const everyPod = charts.flatMap(({ pods }) => pods);
    for (const { spec, metadata } of [...charts[1].ofKind('Service'), ...charts[1].ofKind('NetworkPolicy')]) {
      const selector = Object.entries(spec.selector ?? spec.podSelector.matchLabels);
      const selected = everyPod.filter((pod) => selector.every(([key, value]) => pod.metadata.labels[key] === value));
      expect(selected).toEqual([charts[1].pod(metadata.labels[COMPONENT])]);
    }
  });
});

describe('security', () => {
  it('restricts every pod and bounds its memory', () => {
    for (const { spec } of defaults.pods) {
      expect(spec).toMatchObject({
        securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
        containers: [
          {
            securityContext: {
              allowPrivilegeEscalation: false,
              readOnlyRootFilesystem: true,
              capabilities: { drop: ['ALL'] },
            },
            resources: { limits: { memory: expect.any(String) } },
          },
        ],
      });
    }
  });

  it('gives a service-account token only to the pods that call Kubernetes', () => {
    const holders = defaults.pods.filter(({ spec }) => spec.automountServiceAccountToken !== false);
    expect(components(holders)).toEqual(['orchestrator', 'prometheus']);
  });

  it("lets the orchestrator touch only its release's peer pods", () => {
    expect(render({ peer: { replicas: 2 } }).find('Role', 'orchestrator').rules).toEqual([
      {
        apiGroups: [''],
        resources: ['pods'],
        verbs: ['get', 'delete'],
        resourceNames: ['kindred-peer-0', 'kindred-peer-1'],
      },
    ]);
  });

  it('exposes nothing outside the cluster', () => {
    expect(new Set(defaults.ofKind('Service').map(({ spec }) => spec.type ?? 'ClusterIP'))).toEqual(
      new Set(['ClusterIP']),
    );
  });

  it('generates distinct credentials that appear in the Secret alone', () => {
    const [secret] = defaults.ofKind('Secret');
    const { 'nats-user': _, ...generated } = secret.data;
    const credentials = Object.values<string>(generated).map(atob);
    expect(new Set(credentials).size).toBe(4);
    const elsewhere = JSON.stringify(defaults.all.filter((resource) => resource !== secret));
    for (const credential of credentials) expect(elsewhere).not.toContain(credential);
  });

  it('reads every credential from existingSecret', () => {
    const { ofKind, pods } = render({ existingSecret: 'mine' });
    const references = pods
      .flatMap(({ spec }) => spec.containers[0].env ?? [])
      .flatMap(({ valueFrom }) => valueFrom?.secretKeyRef ?? []);
    expect(ofKind('Secret')).toEqual([]);
    expect(new Set(references.map(({ name, key }) => `${name}/${key}`))).toEqual(
      new Set(Object.keys(defaults.ofKind('Secret')[0].data).map((key) => `mine/${key}`)),
    );
  });

  it('lets scrapers from another namespace reach metrics and nothing else', () => {
    const opened = render({ networkPolicy: { scraperNamespaces: ['monitoring'] } })
      .ofKind('NetworkPolicy')
      .flatMap(({ metadata, spec }) =>
        (spec.ingress ?? [])
          .filter(({ from }) => from.some(({ namespaceSelector }) => namespaceSelector))
          .flatMap(({ ports }) => ports.map(({ port }) => `${metadata.name}:${port}`)),
      );
    expect(opened.sort()).toEqual(['kindred-orchestrator:9100', 'kindred-peer:9100', 'kindred-prometheus:9090']);
  });
});

describe('your own services', () => {
  const own = render({
    nats: { enabled: false, externalUrl: 'nats://nats.example:4222' },
    prometheus: { enabled: false },
    grafana: { enabled: false },
    monitoring: { podMonitor: { enabled: true, labels: { release: 'stack' } }, sidecarDashboards: { enabled: true } },
  });

  it('replace the bundled ones', () => {
    expect([...new Set(components(own.all))].filter((name) => /nats|prometheus|grafana/.test(name))).toEqual([]);
    expect(own.env('peer').KINDRED_NATS_URL).toBe('nats://nats.example:4222');
    expect(own.find('NetworkPolicy', 'peer').spec.egress).toContainEqual({});
    expect(defaults.find('NetworkPolicy', 'peer').spec.egress).not.toContainEqual({});
  });

  it('get the labels that the dashboards rely on', () => {
    const [monitor] = own.ofKind('PodMonitor');
    expect(monitor.metadata.labels.release).toBe('stack');
    const added = monitor.spec.podMetricsEndpoints[0].relabelings.map(({ targetLabel }) => targetLabel);
    expect(added).toEqual(['component', 'instance', 'namespace', 'pod', 'release']);
  });

  it('get the dashboards unchanged, labelled for the sidecar', () => {
    const { metadata, data } = own.find('ConfigMap', 'dashboards');
    expect(metadata.labels.grafana_dashboard).toBe('1');
    const files = readdirSync(join(CHART, 'dashboards'));
    expect(data).toEqual(
      Object.fromEntries(files.map((file) => [file, readFileSync(join(CHART, 'dashboards', file), 'utf8')])),
    );
  });

  it('can feed the bundled Grafana', () => {
    const { find } = render({ prometheus: { enabled: false, externalUrl: 'http://prometheus.example' } });
    expect(parse(find('ConfigMap', 'grafana').data['datasources.yaml']).datasources).toMatchObject([
      { url: 'http://prometheus.example' },
    ]);
  });
});

describe('dashboards', () => {
  const { data } = defaults.find('ConfigMap', 'dashboards');

  it("include Grafana's home page", () => {
    const paths = Object.keys(data).map((file) => `/etc/kindred/dashboards/${file}`);
    expect(paths).toContain(defaults.env('grafana').GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH);
  });

  it('show their link and their marks in plain sight, and mark deaths, returns and the start of a run', () => {
    for (const { links, annotations } of Object.values<string>(data).map((text) => JSON.parse(text))) {
      expect(annotations.list.map(({ name }) => name)).toEqual(['Pod kills', 'Pod returns', 'Run starts']);
      for (const control of [...links, ...annotations.list]) expect(control).not.toHaveProperty('placement');
    }
  });

  it('are served without gzip, through which Grafana leaks memory', () => {
    expect(defaults.env('grafana').GF_SERVER_ENABLE_GZIP).toBe('false');
  });

  it('confine every metric in every query to one release', () => {
    const queries = Object.values<string>(data)
      .map((text) => JSON.parse(text))
      .flatMap(({ panels, annotations }) => [...panels.flatMap(({ targets }) => targets ?? []), ...annotations.list]);
    const selectors = queries.flatMap(({ expr }) => expr.match(/\b(up|(kindred|process|nodejs)_\w+)\b(\{.*?\})?/g));
    expect(selectors.length).toBeGreaterThan(30);
    for (const selector of selectors) expect(selector).toContain('{namespace=~"$namespace", release=~"$release"');
  });
});
