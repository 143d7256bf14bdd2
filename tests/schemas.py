"""Holds the HTTP API's answers to what /openapi.json says of them."""

import jsonschema_rs


def _closed(schema):
    """An object may have only the properties that its model declares, so a forgotten field is a failure."""
    return {"additionalProperties": False} | schema if "properties" in schema else schema


def check_against_schema(described, response):
    """A response hook for httpx."""
    operation = described["paths"].get(response.url.path, {}).get(response.request.method.lower())
    if not operation or response.headers["content-type"] != "application/json":
        return
    response.read()
    assert str(response.status_code) in operation["responses"], response.text
    schema = operation["responses"][str(response.status_code)]["content"]["application/json"]["schema"]
    models = {name: _closed(model) for name, model in described["components"]["schemas"].items()}
    jsonschema_rs.validate(schema | {"components": {"schemas": models}}, response.json())
