"""An HTTP error, with a body in Yodel's format."""

from typing import Any

from lapel.core.errors import LapelError

_TYPES = {
    401: "authentication_error",
    403: "authorization_error",
    404: "not_found_error",
    408: "timeout_error",
    409: "conflict_error",
    429: "rate_limit_error",
    500: "backend_error",
    503: "backend_error",
}


class HttpError(LapelError):
    def __init__(self, status: int, code: str, message: str, retry_after: int = 0) -> None:
        super().__init__(message)
        self.status, self.code, self.retry_after = status, code, retry_after

    def as_json(self) -> dict[str, Any]:
        kind = _TYPES.get(self.status, "validation_error")
        return {"error": {"message": str(self), "type": kind, "code": self.code}}


def invalid(message: str, code: str = "invalid_request") -> HttpError:
    return HttpError(400, code, message)
