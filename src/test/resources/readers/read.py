"""Reads a dataset with each named reader, and compares every value with the input.

Usage: read.py DATASET SCHEMA INPUT DUCKDB_DDL SPARK_DDL READER...
Prints a line for each reader that gave back exactly the input.
"""

import json
import math
import sys
import tempfile
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

dataset, schema_file, input_file, duckdb_ddl, spark_ddl, *readers = sys.argv[1:]
folder = f"{dataset}/data"
schema = json.loads(Path(schema_file).read_text("utf-8"))
GRADES = ["poor", "fair", "good", "mint"]


def typed(value, avro):
    """The Python value that an input value stands for."""
    if value is None:
        return None
    if isinstance(avro, list):
        return typed(value, avro[1])
    match avro if isinstance(avro, str) else avro.get("logicalType", avro["type"]):
        case "double" | "float":
            return float(value)
        case "date":
            return date.fromisoformat(value)
        case "timestamp-micros":
            return datetime.fromisoformat(value)
        case "array":
            return [typed(item, avro["items"]) for item in value]
        case "record":
            return {field["name"]: typed(value.get(field["name"]), field["type"]) for field in avro["fields"]}
    return value


def same(found, wanted):
    if isinstance(wanted, dict):
        # Readers give a map as a dict, as pairs, or as records of a key and a value.
        if isinstance(found, list):
            found = dict(entry.values() if isinstance(entry, dict) else entry for entry in found)
        return found is not None and found.keys() == wanted.keys() and all(same(found[key], wanted[key]) for key in wanted)
    if isinstance(wanted, list):
        return found is not None and len(found) == len(wanted) and all(map(same, found, wanted))
    if isinstance(wanted, float) and math.isnan(wanted):
        return isinstance(found, float) and math.isnan(found)
    return isinstance(found, type(wanted)) and found == wanted


def with_duckdb():
    import duckdb

    session = duckdb.connect(config={"autoinstall_known_extensions": False})
    session.execute(Path(duckdb_ddl).read_text("utf-8"))
    result = session.execute("FROM every_type")
    names = [column[0] for column in result.description]
    return [dict(zip(names, row)) for row in result.fetchall()]


def with_pyarrow():
    import pyarrow.dataset

    return pyarrow.dataset.dataset(folder, partitioning="hive").to_table().to_pylist()


def with_pandas():
    import pandas
    import pyarrow

    grade = pandas.read_parquet(folder, columns=["grade"], partitioning=None)["grade"]
    assert grade.cat.ordered and list(grade.cat.categories) == GRADES, grade.dtype
    # NumPy's types would turn null into NaN, and a long that may be null into a double.
    hive = pyarrow.dataset.partitioning(flavor="hive")
    frame = pandas.read_parquet(folder, dtype_backend="pyarrow", partitioning=hive)
    return pyarrow.Table.from_pandas(frame).to_pylist()


def with_polars():
    import polars

    return polars.scan_parquet(folder, hive_partitioning=True).collect().to_dicts()


def with_spark():
    from pyspark.sql import SparkSession

    with tempfile.TemporaryDirectory() as warehouse:
        settings = {
            "spark.master": "local[2]",
            "spark.ui.enabled": "false",
            "spark.driver.host": "127.0.0.1",
            "spark.sql.warehouse.dir": warehouse,
            "spark.sql.session.timeZone": "UTC",
        }
        spark = SparkSession.builder.config(map=settings).getOrCreate()
        for statement in Path(spark_ddl).read_text("utf-8").split(";\n")[:-1]:
            spark.sql(statement)
        rows = spark.table("every_type").toArrow().to_pylist()
        spark.stop()
        return rows


with open(input_file, encoding="utf-8") as lines:
    records = [typed(json.loads(line, parse_float=Decimal), schema) for line in lines]
for reader in readers:
    rows = sorted(globals()[f"with_{reader}"](), key=lambda row: row["id"])
    assert len(rows) == len(records), (reader, len(rows))
    for row, record in zip(rows, records):
        assert str(row["scrape_date"])[:10] == str(record["scraped_at"].astimezone(timezone.utc).date()), (reader, row)
        for name, wanted in record.items():
            assert same(row[name], wanted), (reader, record["id"], name, row[name], wanted)
    print(reader, len(rows))
