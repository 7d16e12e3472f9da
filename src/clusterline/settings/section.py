"""The base of every part of a config."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field


def about(text: str, default: Any = ..., **limits: Any) -> Any:
    return Field(default, description=text, **limits)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)
