package api

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"turnlog/handlers/mcp"
)

const maxCallBytes = 1 << 20

// mcpCall answers for `turnlog mcp`, which cannot open the index while a server has it.
func (a *api) mcpCall(c echo.Context) error {
	var call mcp.Call
	decoder := json.NewDecoder(http.MaxBytesReader(c.Response().Writer, c.Request().Body, maxCallBytes))
	decoder.DisallowUnknownFields() // an unknown field may be a restriction, which must not be ignored
	if err := decoder.Decode(&call); err != nil {
		return refuse(http.StatusBadRequest, "the call cannot be read (%v). If turnlog was upgraded, restart it and the agent", err)
	}
	text, err := mcp.Answer(c.Request().Context(), a.lib, a.Secrets, a.Summaries, call)
	if mistake, ok := errors.AsType[mcp.Mistake](err); ok {
		return refuse(http.StatusBadRequest, "%s", mistake)
	}
	if err != nil {
		return err
	}
	return c.String(http.StatusOK, text)
}
