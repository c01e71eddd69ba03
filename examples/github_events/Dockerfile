FROM apache/airflow:3.4.1
COPY --chown=airflow pyproject.toml README.md /tmp/source/
COPY --chown=airflow airconditioner /tmp/source/airconditioner
RUN pip install --no-cache-dir "apache-airflow==${AIRFLOW_VERSION}" apache-airflow-providers-postgres msgspec /tmp/source
