from io import BytesIO

import pandas as pd
import pytest

from course_lib import load_table


@pytest.fixture
def sales():
    """What every way of saving the same four rows must give."""
    dates = ["2024-01-31", "2024-02-15", "2024-03-02", "2024-04-20"]
    return pd.DataFrame(
        {
            "comuna": ["Ñuñoa", "Maipú", "Viña del Mar, V", "O'Higgins"],
            "fecha": pd.to_datetime(dates),
            "monto": [12500.5, 980.25, 1234567.75, -45.1],
            "clientes": [1200, 35, 4100, 7],
        }
    )


@pytest.fixture(scope="session")
def load():
    def load(text, saved_as="utf-8", /, **options):
        return load_table(BytesIO(text.encode(saved_as)), **options)

    return load
