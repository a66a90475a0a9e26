# Runs the peers, the orchestrator and `helm test`. No image is published: build deploy/Dockerfile.
image:
  repository: kindred
  # Empty means the chart's appVersion. Every image also takes a `digest`, which wins over the tag.
  tag: ""
  pullPolicy: IfNotPresent

demo:
  # Runs `experiment`, and again if it ends, until a run is submitted, so that there is something to watch.
  enabled: true

# The demo's experiment: the same document that `kindred run` takes.
experiment:
  schedule: clocks
  # As many as there can be, which last almost six days. The demo keeps only its latest.
  rounds: 100000
  roundSeconds: 5
  evaluateEvery: 1
  evaluation:
    rankEvery: 6
  network: { latencyMs: 50, jitterMs: 30, uploadKbps: 2000 }
  data:
    source: synthetic

# Name to JavaScript source, loaded by every peer and the orchestrator: --set-file plugins.mine=mine.mjs
plugins: {}

peer:
  # Pods, each of which hosts a share of the experiment's peers. Change it with `helm upgrade`, not `kubectl scale`.
  replicas: 4
  # Kubernetes EnvVar entries. NODE_OPTIONS replaces the chart's, which lets the heap fill the memory limit.
  extraEnv: []
  resources:
    requests: { cpu: 20m, memory: 192Mi }
    limits: { memory: 512Mi }

orchestrator:
  extraEnv: []
  # Room for downloaded data sets; it lasts as long as the pod.
  cacheSize: 2Gi
  resources:
    requests: { cpu: 50m, memory: 320Mi }
    limits: { memory: 2Gi }

nats:
  enabled: true
  # With `enabled: false`, a server that has JetStream. Its user and password come from `existingSecret`.
  externalUrl: ""
  image:
    repository: docker.io/library/nats
    tag: 2.14.2-alpine
    pullPolicy: IfNotPresent
  # Holds runs and results, and outlives the release.
  storage:
    # In Mi, Gi or Ti. JetStream may fill 80% of it.
    size: 2Gi
    # Empty means the cluster's default.
    storageClass: ""
  resources:
    requests: { cpu: 20m, memory: 64Mi }
    limits: { memory: 512Mi }

prometheus:
  enabled: true
  # With `enabled: false`, the Prometheus that the bundled Grafana queries.
  externalUrl: ""
  image:
    repository: quay.io/prometheus/prometheus
    tag: v3.14.0
    pullPolicy: IfNotPresent
  # Whichever is reached first. Samples last only as long as the pod; results are kept in NATS.
  retention: { time: 24h, size: 1GB }
  resources:
    requests: { cpu: 20m, memory: 128Mi }
    limits: { memory: 1Gi }

grafana:
  enabled: true
  image:
    repository: docker.io/grafana/grafana
    tag: 13.2.4
    pullPolicy: IfNotPresent
  resources:
    requests: { cpu: 20m, memory: 256Mi }
    limits: { memory: 1Gi }

monitoring:
  # Used by the bundled Prometheus, the PodMonitor and Grafana's data source.
  scrapeIntervalSeconds: 2
  # For the Prometheus Operator.
  podMonitor:
    enabled: false
    # What your Prometheus selects monitors by, such as `release: kube-prometheus-stack`.
    labels: {}
  # Labels the dashboards' ConfigMap for the sidecar of your own Grafana.
  sidecarDashboards:
    enabled: false
    labels: { grafana_dashboard: "1" }

networkPolicy:
  enabled: true
  # Namespaces whose pods may read /metrics and query the bundled Prometheus.
  scraperNamespaces: []

# Replaces the generated Secret. Keys: nats-user, nats-password, peer-token, api-token, grafana-password.
existingSecret: ""

# Replaces the prefix of every resource's name.
fullnameOverride: ""

# These apply to every pod.
imagePullSecrets: []
nodeSelector: {}
tolerations: []
