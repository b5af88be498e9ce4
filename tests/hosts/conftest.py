from tests.e2e.conftest import start_editor

__all__ = ["start_editor"]
