{{- if .Values.grafana.enabled }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "kindred.metadata" (list . "grafana") | nindent 2 }}
spec:
  replicas: 1
  selector:
    matchLabels:
      {{- include "kindred.selectorLabels" (list . "grafana") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "kindred.labels" (list . "grafana") | nindent 8 }}
      annotations:
        checksum/config: {{ include "kindred.checksum" (list . "grafana/configmap.yaml") }}
        checksum/dashboards: {{ include "kindred.checksum" (list . "dashboards-configmap.yaml") }}
    spec:
      {{- include "kindred.podDefaults" (list . 472) | nindent 6 }}
      automountServiceAccountToken: false
      containers:
        - name: grafana
          {{- include "kindred.containerDefaults" (list . .Values.grafana.image .Values.grafana.resources) | nindent 10 }}
          env:
            {{- include "kindred.secretEnv" (list . "GF_SECURITY_ADMIN_PASSWORD" "grafana-password") | nindent 12 }}
            - { name: GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH, value: /etc/kindred/dashboards/kindred-runs.json }
            # Updating the bundled Prometheus plug-in on a read-only file system stops it for good.
            - { name: GF_PLUGINS_PREINSTALL_DISABLED, value: "true" }
            # Grafana 13.2 leaks memory with every compressed response.
            - { name: GF_SERVER_ENABLE_GZIP, value: "false" }
            # The NetworkPolicy leaves no route to grafana.com.
            - { name: GF_PLUGINS_PUBLIC_KEY_RETRIEVAL_DISABLED, value: "true" }
            - { name: GF_ANALYTICS_REPORTING_ENABLED, value: "false" }
            - { name: GF_ANALYTICS_CHECK_FOR_UPDATES, value: "false" }
            - { name: GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES, value: "false" }
          ports:
            - { name: http, containerPort: 3000 }
          {{- include "kindred.probes" (dict "port" "http" "live" "/api/health" "ready" "/api/health" "silentSeconds" 60) | nindent 10 }}
          volumeMounts:
            - { name: config, mountPath: /etc/grafana/provisioning/datasources/kindred.yaml, subPath: datasources.yaml, readOnly: true }
            - { name: config, mountPath: /etc/grafana/provisioning/dashboards/kindred.yaml, subPath: dashboards.yaml, readOnly: true }
            - { name: dashboards, mountPath: /etc/kindred/dashboards, readOnly: true }
            - { name: data, mountPath: /var/lib/grafana }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: config
          configMap: { name: {{ include "kindred.name" (list . "grafana") }} }
        - name: dashboards
          configMap: { name: {{ include "kindred.name" (list . "dashboards") }} }
        - name: data
          emptyDir: {}
        - name: tmp
          emptyDir: {}
{{- end }}
