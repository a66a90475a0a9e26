{{/* What every pod's spec holds. Takes (list $ UID). */}}
{{- define "kindred.podDefaults" -}}
{{- $ := first . -}}
{{- /* Service links would add variables such as KINDRED_NATS_PORT to the application's own. */ -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: {{ last . }}
  runAsGroup: {{ last . }}
  fsGroup: {{ last . }}
  seccompProfile: { type: RuntimeDefault }
{{- range $key, $value := pick $.Values "imagePullSecrets" "nodeSelector" "tolerations" }}
{{- if $value }}
{{ $key }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- end }}

{{/* What every container holds. Takes (list $ IMAGE RESOURCES). */}}
{{- define "kindred.containerDefaults" -}}
{{- $ := first . -}}
{{- $image := index . 1 -}}
{{- if $image.digest -}}
image: "{{ $image.repository }}@{{ $image.digest }}"
{{- else -}}
image: "{{ $image.repository }}:{{ $image.tag | default $.Chart.AppVersion }}"
{{- end }}
imagePullPolicy: {{ $image.pullPolicy }}
resources: {{ last . | default dict | toJson }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}

{{/*
Takes (dict "port" NAME "live" PATH "ready" PATH "silentSeconds" N).
One answer resets the count, so a container is restarted only after N seconds without any.
*/}}
{{- define "kindred.probes" -}}
startupProbe:
  httpGet: { port: {{ .port }}, path: {{ quote .live }} }
  periodSeconds: 1
  timeoutSeconds: 5
  failureThreshold: 300
livenessProbe:
  httpGet: { port: {{ .port }}, path: {{ quote .live }} }
  periodSeconds: 5
  timeoutSeconds: 5
  failureThreshold: {{ div .silentSeconds 5 }}
readinessProbe:
  httpGet: { port: {{ .port }}, path: {{ quote .ready }} }
  periodSeconds: 1
  timeoutSeconds: 5
{{- end }}

{{/* Left to itself, V8 sizes its young generation for the node and lets garbage reach four times the live heap.
The last flag lets a pod hand memory back as soon as a run has ended. */}}
{{- define "kindred.heapFlags" -}}
--max-semi-space-size=16, --heap-growing-percent=75, --expose-gc
{{- end }}

{{/*
Tells a process its memory limit, and lets its heap fill that: Node's own choice is half or less. Without a limit,
Kubernetes gives the node's memory. Takes the component's values.
*/}}
{{- define "kindred.memoryEnv" -}}
- name: KINDRED_MEMORY_MIB
  valueFrom:
    resourceFieldRef: { resource: limits.memory, divisor: 1Mi }
{{- $names := list }}
{{- range .extraEnv }}{{ $names = append $names .name }}{{ end }}
{{- if not (has "NODE_OPTIONS" $names) }}
- name: NODE_OPTIONS
  value: --max-old-space-size=$(KINDRED_MEMORY_MIB)
{{- end }}
{{- end }}

{{/* One variable from the release's Secret. Takes (list $ VARIABLE KEY). */}}
{{- define "kindred.secretEnv" -}}
- name: {{ index . 1 }}
  valueFrom:
    secretKeyRef: { name: {{ include "kindred.secretName" (first .) | quote }}, key: {{ last . }} }
{{- end }}

{{- define "kindred.natsCredentialsEnv" -}}
{{ include "kindred.secretEnv" (list . "KINDRED_NATS_USER" "nats-user") }}
{{ include "kindred.secretEnv" (list . "KINDRED_NATS_PASSWORD" "nats-password") }}
{{- end }}

{{/* The variables that peers and the orchestrator share. */}}
{{- define "kindred.applicationEnv" -}}
- name: KINDRED_SCOPE
  value: "{{ .Release.Namespace }}_{{ include "kindred.fullname" . }}"
- name: KINDRED_NATS_URL
  {{- if .Values.nats.enabled }}
  value: nats://{{ include "kindred.name" (list . "nats") }}:4222
  {{- else }}
  value: {{ required "nats.enabled is false, so set nats.externalUrl" .Values.nats.externalUrl | quote }}
  {{- end }}
{{ include "kindred.natsCredentialsEnv" . }}
{{- $paths := list }}
{{- range $name, $_ := .Values.plugins }}
{{- $paths = printf "/etc/kindred/plugins/%s.mjs" $name | append $paths }}
{{- end }}
- name: KINDRED_PLUGINS
  value: {{ join "," $paths | quote }}
{{- end }}

{{/* A pod annotation that changes with a ConfigMap's data, and so rolls the pod. Takes (list $ TEMPLATE). */}}
{{- define "kindred.checksum" -}}
{{- $ := first . -}}
{{ (include (printf "%s/%s" $.Template.BasePath (last .)) $ | fromYaml).data | toJson | sha256sum | quote }}
{{- end }}
