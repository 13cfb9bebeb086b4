"""Small schemas that several test modules share."""


def closed(**properties):
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


STRING = {"type": "string"}
VERDICT_FIRST = closed(approve={"type": "boolean"}, reason=STRING)
REASON_FIRST = closed(reason=STRING, approve={"type": "boolean"})

REVIEW_CLASS = """
    from pydantic import BaseModel


    class Review(BaseModel):
        approve: bool
        reason: str
"""
