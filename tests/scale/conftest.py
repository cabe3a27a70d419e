from itertools import count

import pytest
from scale.lazy import ENGINES, spark_session


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    session = spark_session("local[2]", tmp_path_factory.mktemp("spark"))
    yield session
    session.stop()


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def on_engine(engine, tmp_path, request):
    """Gives the options with which a Polars table is evaluated on the engine."""
    paths = (tmp_path / f"{number}.parquet" for number in count())

    def options(table):
        if engine == "polars":
            return {"data": table.lazy()}
        table.write_parquet(path := next(paths), row_group_size=2000)
        if engine == "duckdb":
            import duckdb

            return {"data": duckdb.connect().read_parquet(str(path))}
        if engine == "ibis":
            import ibis

            return {"data": ibis.duckdb.connect().read_parquet(path)}
        if engine == "spark":
            return {"data": request.getfixturevalue("spark").read.parquet(str(path))}
        return {"data": path, "memory_limit": "1B"}

    return options
