"""The second peer: Spark's own XML reader, on every core and with the schema given. Prints its seconds after start-up.

Usage: spark_reader.py ELEMENT SCHEMA FOLDER OUTPUT
"""

import json
import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql.types import StructType

AVRO = "org.apache.spark.sql.avro.AvroFileFormat"


def spark_type(kind):
    if isinstance(kind, list):
        return spark_type(kind[1])
    if isinstance(kind, str):
        return kind
    if kind["type"] == "array":
        return f"array<{spark_type(kind['items'])}>"
    columns = [
        f"{'_' * field['source'].startswith('attribute')}{field['name']}: "
        + ("timestamp" if field["name"] == "created" else spark_type(field["type"]))
        for field in kind["fields"]
    ]
    return f"struct<{', '.join(columns)}>"


def main(tag, schema_file, folder, output):
    spark = SparkSession.builder.config(
        map={
            "spark.master": "local[*]",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
        }
    ).getOrCreate()
    began = time.perf_counter()
    schema = StructType.fromDDL(spark_type(json.loads(Path(schema_file).read_text())))
    rows = spark.read.schema(schema).options(rowTag=tag, mode="FAILFAST").format("xml").load(folder)
    rows.write.format(AVRO).option("compression", "snappy").save(output)
    print(time.perf_counter() - began)


if __name__ == "__main__":
    main(*sys.argv[1:])
