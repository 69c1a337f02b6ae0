"""The API's manual, drawn from its OpenAPI description."""

from typing import Any

from fastapi import APIRouter, Request, Response

from nebel.web.pages import render

router = APIRouter()


@router.get("/docs", include_in_schema=False)
def page(request: Request) -> Response:
    api = request.app.openapi()
    operations = [
        {"method": method.upper(), "path": path, **operation}
        for path, methods in api["paths"].items()
        for method, operation in methods.items()
    ]
    schemas = {name: one for name, one in api["components"]["schemas"].items() if "Validation" not in name}
    return render(request, "reference.html", operations=operations, schemas=schemas, type_of=_type_of)


def _type_of(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if "anyOf" in schema:
        return " | ".join(map(_type_of, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(f'"{value}"' for value in schema["enum"])
    if "prefixItems" in schema:
        return f"[{', '.join(map(_type_of, schema['prefixItems']))}]"
    if "items" in schema:
        return f"{_type_of(schema['items'])}[]"
    return schema.get("format") or schema.get("type", "any")
