apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "kindred.metadata" (list . "peer") | nindent 2 }}
spec:
  replicas: {{ int64 .Values.peer.replicas }}
  serviceName: {{ include "kindred.name" (list . "peer") }}
  podManagementPolicy: Parallel
  updateStrategy:
    type: RollingUpdate
    # Clusters without the MaxUnavailableStatefulSet feature ignore this and replace one pod at a time.
    rollingUpdate: { maxUnavailable: 100% }
  selector:
    matchLabels:
      {{- include "kindred.selectorLabels" (list . "peer") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "kindred.labels" (list . "peer") | nindent 8 }}
      annotations:
        checksum/plugins: {{ include "kindred.checksum" (list . "plugins-configmap.yaml") }}
    spec:
      {{- include "kindred.podDefaults" (list . 1000) | nindent 6 }}
      automountServiceAccountToken: false
      # A peer has nothing to save.
      terminationGracePeriodSeconds: 2
      containers:
        - name: peer
          {{- include "kindred.containerDefaults" (list . .Values.image .Values.peer.resources) | nindent 10 }}
          args: [{{ include "kindred.heapFlags" . }}, dist/backends/pods/peer/main.js]
          env:
            {{- include "kindred.applicationEnv" . | nindent 12 }}
            {{- include "kindred.secretEnv" (list . "KINDRED_PEER_TOKEN" "peer-token") | nindent 12 }}
            - name: KINDRED_POD_NAME
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
            - name: KINDRED_POD_IP
              valueFrom: { fieldRef: { fieldPath: status.podIP } }
            - name: KINDRED_POD_UID
              valueFrom: { fieldRef: { fieldPath: metadata.uid } }
            {{- include "kindred.memoryEnv" .Values.peer | nindent 12 }}
            {{- with .Values.peer.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - { name: grpc, containerPort: 7000 }
            - { name: metrics, containerPort: 9100 }
          {{- include "kindred.probes" (dict "port" "metrics" "live" "/healthz" "ready" "/readyz" "silentSeconds" 30) | nindent 10 }}
          volumeMounts:
            - { name: plugins, mountPath: /etc/kindred/plugins, readOnly: true }
      volumes:
        - name: plugins
          configMap: { name: {{ include "kindred.name" (list . "plugins") }} }
