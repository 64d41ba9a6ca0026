# Two replicas and Redis. Push the image, name it below, and point an Ingress at the Service.
#   kubectl create secret generic plugdeck --from-literal=CLUSTER_SECRET="$(openssl rand -hex 32)"
#   kubectl apply -f deploy/kubernetes.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: plugdeck
data:
  plugdeck.json: |
    {
      "redis": "redis://plugdeck-redis:6379",
      "cluster": { "secret": "${CLUSTER_SECRET}" },
      "auth": { "keys": {} },
      "profiles": { "user": { "rateLimit": { "calls": 600, "seconds": 60 } } }
    }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: plugdeck
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app: plugdeck }
  template:
    metadata:
      labels: { app: plugdeck }
    spec:
      automountServiceAccountToken: false
      # They would set PLUGDECK_PORT to the Service's tcp:// address.
      enableServiceLinks: false
      # The preStop pause, limits.shutdownSeconds, and some to spare.
      terminationGracePeriodSeconds: 50
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: gateway
          image: plugdeck:0.1.0
          ports:
            - { name: http, containerPort: 3001 }
          envFrom:
            - secretRef: { name: plugdeck }
          readinessProbe:
            httpGet: { path: /ready, port: http }
            periodSeconds: 2
          livenessProbe:
            httpGet: { path: /health, port: http }
            initialDelaySeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop:
              # Lets the Service drop this pod before its port closes.
              exec: { command: [sleep, '5'] }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            # No subPath: such a mount never shows a new or revoked key.
            - { name: config, mountPath: /config, readOnly: true }
            - { name: tmp, mountPath: /tmp }
            - { name: home, mountPath: /home/node }
      volumes:
        - { name: config, configMap: { name: plugdeck } }
        - { name: tmp, emptyDir: {} }
        - { name: home, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: plugdeck
spec:
  selector: { app: plugdeck }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: plugdeck
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: plugdeck }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: plugdeck-redis
spec:
  # Never two at once: the replicas would count in different places.
  strategy: { type: Recreate }
  selector:
    matchLabels: { app: plugdeck-redis }
  template:
    metadata:
      labels: { app: plugdeck-redis }
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: redis
          image: redis:7-alpine
          args: [redis-server, --save, '']
          readinessProbe:
            tcpSocket: { port: 6379 }
          resources:
            requests: { cpu: 50m, memory: 32Mi }
            limits: { memory: 256Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: plugdeck-redis
spec:
  selector: { app: plugdeck-redis }
  ports:
    - { port: 6379 }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: plugdeck-redis
spec:
  podSelector:
    matchLabels: { app: plugdeck-redis }
  ingress:
    - from:
        - podSelector:
            matchLabels: { app: plugdeck }
      ports:
        - { port: 6379 }
