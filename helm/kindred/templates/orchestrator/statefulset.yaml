# Not a Deployment, which would start a replacement while a deleted pod is still driving the peers.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "kindred.metadata" (list . "orchestrator") | nindent 2 }}
spec:
  replicas: 1
  serviceName: {{ include "kindred.name" (list . "orchestrator") }}
  # Under the default policy, a pod that never became ready would block the upgrade that repairs it.
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "kindred.selectorLabels" (list . "orchestrator") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "kindred.labels" (list . "orchestrator") | nindent 8 }}
      annotations:
        checksum/plugins: {{ include "kindred.checksum" (list . "plugins-configmap.yaml") }}
        checksum/demo: {{ include "kindred.checksum" (list . "orchestrator/configmap.yaml") }}
    spec:
      {{- include "kindred.podDefaults" (list . 1000) | nindent 6 }}
      serviceAccountName: {{ include "kindred.name" (list . "orchestrator") }}
      terminationGracePeriodSeconds: 10
      containers:
        - name: orchestrator
          {{- include "kindred.containerDefaults" (list . .Values.image .Values.orchestrator.resources) | nindent 10 }}
          args: [{{ include "kindred.heapFlags" . }}, dist/orchestrator/main.js]
          env:
            {{- include "kindred.applicationEnv" . | nindent 12 }}
            {{- include "kindred.secretEnv" (list . "KINDRED_API_TOKEN" "api-token") | nindent 12 }}
            - name: KINDRED_NAMESPACE
              value: {{ .Release.Namespace | quote }}
            - name: KINDRED_PEER_SET
              value: {{ include "kindred.name" (list . "peer") }}
            - name: KINDRED_PODS
              value: {{ int64 .Values.peer.replicas | quote }}
            - name: KINDRED_CACHE
              value: /var/cache/kindred
            {{- if .Values.demo.enabled }}
            - name: KINDRED_DEMO
              value: /etc/kindred/demo/experiment.json
            {{- end }}
            {{- include "kindred.memoryEnv" .Values.orchestrator | nindent 12 }}
            {{- with .Values.orchestrator.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - { name: api, containerPort: 8080 }
            - { name: metrics, containerPort: 9100 }
          {{- /* Loading or evaluating a large data set can hold the event loop for minutes. */}}
          {{- include "kindred.probes" (dict "port" "metrics" "live" "/healthz" "ready" "/readyz" "silentSeconds" 300) | nindent 10 }}
          volumeMounts:
            - { name: plugins, mountPath: /etc/kindred/plugins, readOnly: true }
            - { name: demo, mountPath: /etc/kindred/demo, readOnly: true }
            - { name: cache, mountPath: /var/cache/kindred }
      volumes:
        - name: plugins
          configMap: { name: {{ include "kindred.name" (list . "plugins") }} }
        - name: demo
          configMap: { name: {{ include "kindred.name" (list . "orchestrator") }} }
        - name: cache
          emptyDir: { sizeLimit: {{ .Values.orchestrator.cacheSize }} }
