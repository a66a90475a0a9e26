# yaml-language-server: $schema=../experiment.schema.json
# Communities form, lose a quarter of their pods, heal, and are then split by a network partition.
name: churn
rounds: 80
pods: 8
churn:
  kills:
    - { round: 25, pods: 2, downtimeRounds: 5 }
network:
  partitions:
    - { round: 55, rounds: 5, share: 0.5 }
