"""Makes a tool of a function: its docstring is the description, and its annotations give the schemas."""

import json
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from inspect import cleandoc, signature
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from recall_ls.core.errors import RecallError
from recall_ls.core.text.wording import one_line
from recall_ls.mcp.wording import Worded, spelled_out

_log = logging.getLogger(__name__)


class Context(NamedTuple):
    """A tool's first parameter."""

    client: str
    """Its name, as it introduced itself."""


def hints(*, reads_only: bool = False, destroys: bool = False, is_idempotent: bool = False) -> dict[str, bool]:
    """`reads_only` is about memory. A tool that leaves it alone may still keep a record of its calls."""
    flags = {"readOnly": reads_only, "destructive": destroys, "idempotent": is_idempotent, "openWorld": False}
    return {f"{name}Hint": value for name, value in flags.items()}


def failure(message: str) -> dict[str, Any]:
    """Any error may quote a file or the request."""
    return {"content": [{"type": "text", "text": spelled_out(message)}], "isError": True}


class Tool:
    def __init__(self, title: str, run: Callable[..., Worded], annotations: Mapping[str, bool]) -> None:
        """A function that gives data too returns `Annotated[Worded, ItsModel]`."""
        self.name, self._title, self._run, self._annotations = run.__name__, title, run, annotations
        _, *parameters = signature(run).parameters.values()
        fields: dict[str, Any] = {
            one.name: (one.annotation, ... if one.default is one.empty else one.default) for one in parameters
        }
        quietly = ConfigDict(hide_input_in_errors=True)  # It may hold a secret.
        self._arguments: type[BaseModel] = create_model(f"{self.name}Arguments", __config__=quietly, **fields)

    def declaration(self) -> dict[str, Any]:
        returned = signature(self._run).return_annotation
        return {
            "name": self.name,
            "title": self._title,
            "description": cleandoc(self._run.__doc__ or ""),
            "inputSchema": {key: one for key, one in _schema(self._arguments).items() if key != "title"},
            **({"outputSchema": _schema(get_args(returned)[1])} if get_origin(returned) is Annotated else {}),
            "annotations": self._annotations,
        }

    def call(self, context: Context, arguments: Mapping[str, object]) -> dict[str, Any]:
        try:
            given = self._arguments.model_validate({name: self._unquoted(name, one) for name, one in arguments.items()})
            text, data = self._run(context, **dict(given))
        except (ValidationError, RecallError, OSError) as error:
            cause = error if isinstance(error, ValidationError) else one_line(error)
            return failure(f"Error executing tool {self.name}: {cause}")
        except Exception:
            _log.exception("%s failed", self.name)
            return failure(f"Error executing tool {self.name}")
        return {"content": [{"type": "text", "text": text}], "isError": False} | (
            {"structuredContent": data} if data else {}
        )

    def _unquoted(self, name: str, value: object) -> object:
        """Some clients send a list or an object as a string of JSON."""
        field = self._arguments.model_fields.get(name)
        if isinstance(value, str) and field and field.annotation not in (str, str | None):
            with suppress(ValueError, RecursionError):
                return json.loads(value)
        return value


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        """It would repeat the field's name, in every model's context."""
        return False


def _schema(model: type[BaseModel]) -> dict[str, Any]:
    return model.model_json_schema(schema_generator=_Untitled)
