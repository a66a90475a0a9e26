# Build from the repository's root: docker build -t kindred:0.2.0-dev -f deploy/Dockerfile .
ARG NODE_IMAGE=docker.io/library/node:24-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /build
COPY package.json package-lock.json ./
# Scripts are off because `prepare` compiles, and the sources come later so that editing them reuses this layer.
# Only the CLI draws reports, so the pods' copy of the dependencies goes without Vega.
RUN npm ci --ignore-scripts --no-audit --no-fund \
 && mkdir /runtime && cp package.json package-lock.json /runtime && cd /runtime \
 && npm uninstall --omit=dev --ignore-scripts --no-audit --no-fund --prefer-offline vega vega-lite \
 && find node_modules -type f \( -name '*.d.ts' -o -name '*.d.cts' -o -name '*.map' \) -exec rm {} + \
 && npm cache clean --force
COPY tsconfig.json ./
COPY services services
RUN npx tsc --declaration false

FROM ${NODE_IMAGE}
ENV NODE_ENV=production
WORKDIR /app
COPY --from=build /runtime/node_modules node_modules
COPY package.json ./
COPY proto proto
COPY --from=build /build/dist dist
# Numeric, so that Kubernetes can verify runAsNonRoot.
USER 1000:1000
ENTRYPOINT ["node"]
