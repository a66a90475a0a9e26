apiVersion: v2
name: kindred
description: A testbed for peer-to-peer recommendation, with NATS, Prometheus and Grafana
type: application
version: 0.2.0-dev
appVersion: 0.2.0-dev
kubeVersion: ">=1.25.0-0"
keywords: [peer-to-peer, recommender, testbed]
