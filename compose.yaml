# Two web processes, a worker for each queue and the scheduler. docs/deployment.md says how to make .env.
name: countersign

x-settings: &settings
  DATABASE_URL: postgresql://kb:${POSTGRES_PASSWORD:?Set it in .env}@postgres/kb
  REDIS_URL: redis://:${VALKEY_PASSWORD:?Set it in .env}@valkey:6379/0
  KB_SECRET_KEY: ${KB_SECRET_KEY:?Set it in .env}
  KB_S3_URL: http://s3:8333/countersign
  KB_S3_ACCESS_KEY: ${KB_S3_ACCESS_KEY:?Set it in .env}
  KB_S3_SECRET_KEY: ${KB_S3_SECRET_KEY:?Set it in .env}
  KB_PUBLIC_URL: ${KB_PUBLIC_URL:-}
  KB_LOG_FORMAT: json

x-confined: &confined
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-countersign: &countersign
  <<: *confined
  build: .
  environment: *settings
  volumes: ["cache:/cache"]
  depends_on:
    setup: {condition: service_completed_successfully}

x-web: &web
  <<: *countersign
  command: [web, --host=0.0.0.0]
  healthcheck:
    test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
    interval: 10s
    # The first start fetches the models.
    start_period: 15m

services:
  # Makes or upgrades the tables, and makes the bucket. The backup before an upgrade goes to the volume `home`.
  setup:
    <<: *countersign
    restart: "no"
    command:
      - shell
      - --verbosity=0
      - --command=from django.core.files.storage import default_storage as s; s.bucket.creation_date or s.bucket.create()
    volumes: ["cache:/cache", "home:/data"]
    depends_on:
      postgres: {condition: service_healthy}
      valkey: {condition: service_started}
      s3: {condition: service_healthy}

  web1:
    <<: *web
    ports: ["127.0.0.1:8001:8000"]

  web2:
    <<: *web
    ports: ["127.0.0.1:8002:8000"]

  general:
    <<: *countersign
    command: [worker, --queue=general]

  ingestion:
    <<: *countersign
    command: [worker, --queue=ingestion]

  scheduler:
    <<: *countersign
    command: [scheduler]
    volumes: ["home:/data"]

  postgres:
    <<: *confined
    image: pgvector/pgvector:pg18
    user: postgres
    # Failed statements hold people's questions and documents.
    command: [postgres, -c, jit=off, -c, log_min_error_statement=panic]
    shm_size: 1gb
    environment:
      POSTGRES_USER: kb
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=kb]
      interval: 5s
      retries: 24

  valkey:
    <<: *confined
    image: valkey/valkey:8
    user: valkey
    command: [valkey-server, --save, "", --requirepass, "${VALKEY_PASSWORD:?Set it in .env}"]

  s3:
    <<: *confined
    image: chrislusf/seaweedfs:4.18
    user: seaweed
    entrypoint: [weed]
    # Only the S3 port asks for keys, so the others stay inside the container.
    command:
      - server
      - -s3
      - -dir=/data
      - -s3.config=/etc/s3.json
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
    configs: [{source: s3, target: /etc/s3.json}]
    volumes: ["s3:/data"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/status"]
      interval: 5s
      retries: 24

configs:
  s3:
    content: |
      {"identities": [{"name": "countersign", "actions": ["Admin"], "credentials":
        [{"accessKey": "${KB_S3_ACCESS_KEY:?Set it in .env}", "secretKey": "${KB_S3_SECRET_KEY:?Set it in .env}"}]}]}

volumes:
  cache:
  home:
  postgres:
  s3:
