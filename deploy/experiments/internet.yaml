# yaml-language-server: $schema=../experiment.schema.json
# Four minutes of peers on their own clocks, on home links across the world. They come and go, and a quarter drop out at once.
# The delays are synthetic, and the classes of links an assumption; network.latencyMatrix also takes a measured file.
name: internet
schedule: clocks
roundSeconds: 5
rounds: 48
data: { users: 300 }
network:
  latencyMatrix: synthetic
  latencyMs: 10
  jitterMs: 5
  loss: 0.002
  uploadKbps:
    - { share: 0.2, kbps: 256 }
    - { share: 0.5, kbps: 1000 }
    - { share: 0.3, kbps: 10000 }
  downloadKbps:
    - { share: 0.2, kbps: 2000 }
    - { share: 0.5, kbps: 10000 }
    - { share: 0.3, kbps: 50000 }
churn:
  sessions: { meanUpSeconds: 1800, meanDownSeconds: 200 }
  exits:
    - { second: 122, share: 0.25, downtimeSeconds: 20 }
