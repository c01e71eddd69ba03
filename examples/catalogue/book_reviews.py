"""Asks DuckDB about the converted catalogue."""

from pathlib import Path

QUERY = """
    SELECT author, sum(len(review)) AS num_reviews
    FROM (SELECT unnest(book) FROM (SELECT unnest($books) AS book))
    GROUP BY author
    ORDER BY num_reviews DESC, author
"""


def per_author(folder: str) -> dict[str, int]:
    import duckdb
    import fastavro

    # DuckDB's `read_avro` could read the folder itself, but is an extension that it has to download first.
    books = []
    for part in sorted(Path(folder).glob("part-*.avro")):
        with part.open("rb") as file:
            books += fastavro.reader(file)
    return dict(duckdb.execute(QUERY, {"books": books}).fetchall())
