# Airflow at http://localhost:8080, and the database that it loads. For trying things out on one's own machine.
services:
  postgres:
    image: postgres:16
    environment:
      POSTGRES_USER: etl
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one of letters and digits}
      POSTGRES_DB: github
    volumes:
      - github:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=localhost, --username=etl, --dbname=github]
      interval: 2s
      retries: 30

  airflow:
    build:
      context: ../..
      dockerfile: examples/github_events/Dockerfile
    command: standalone
    environment:
      AIRFLOW__CORE__LOAD_EXAMPLES: "false"
      AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION: "false"
      AIRFLOW_CONN_MY_POSTGRES_CONN: postgres://etl:${POSTGRES_PASSWORD}@postgres:5432/github
    volumes:
      - .:/opt/airflow/dags:ro
    ports:
      - 127.0.0.1:8080:8080
    depends_on:
      postgres: {condition: service_healthy}

volumes:
  github:
